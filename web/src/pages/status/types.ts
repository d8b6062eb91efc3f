import type { Schema } from "../../api/types";

export type Status = Schema<"Status">;
export type Usage = Schema<"Usage">;
export type Refusal = Schema<"Refusal">;
export type Counter = Status["counters"][number];
export type RouteTraffic = Status["routes"][number];
export type Stored = NonNullable<Status["store"]>;
