import type { Module } from "../full/module.ts";
import type { Notices } from "../full/notices.ts";

/** A module with the calls for pausing, saving and loading, which internal/clients/bridge/peers documents. */
export type PeerModule = Module & {
  call(name: "pause", paused: number): Notices;
  call(name: "pausedBy" | "save"): Notices;
  pass(name: "offer", save: Uint8Array | "", seat: number): Notices;
};
