import { useEffect, useState } from "react";

/** The value as it was when it last stayed the same for a while. */
export function useDebounced<Value>(value: Value, pauseMs = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => {
      setSettled(value);
    }, pauseMs);
    return () => {
      clearTimeout(timer);
    };
  }, [value, pauseMs]);
  return settled;
}
