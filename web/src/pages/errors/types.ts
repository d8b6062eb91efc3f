import type { OverWindow, Reply, Schema } from "../../api/types";

export type Group = Schema<"ErrorGroup">;
export type GroupReply = OverWindow<Reply<"errors/{fingerprint}">>;
export type State = Group["state"];
export type Breakdown = Schema<"Breakdown">;
export type Occurrence = Schema<"ErrorEvent">;
export type Frame = Occurrence["frames"][number];
