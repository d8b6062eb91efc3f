import { useMutation } from "@tanstack/react-query";
import { queryClient } from "../../api/cache";
import { sendChange, type Change } from "../../api/useChange";

/** Sends a change of a group. The events on screen stay as they are, unless a merge has changed which there are. */
export function useGroupChange(onDone?: () => void) {
  return useMutation({
    mutationFn: (change: Change) => sendChange({ ...change, route: `errors/${change.route}` }),
    async onSuccess(_, { method }) {
      // Back shows a list as it was left, unless it is gone.
      queryClient.removeQueries({ queryKey: ["paged", "errors"], type: "inactive" });
      await queryClient.invalidateQueries(method === "PATCH" ? { queryKey: ["reply"] } : {});
      onDone?.();
    },
  });
}
