/** The sorts of notice that only a peer gives. Go's internal/clients/bridge/peers defines them. */
export const PeerNotice = {
  Ice: 32,
  Welcome: 33,
  Meet: 34,
  Part: 35,
  Signal: 36,
  Drop: 37,
  Replay: 38,
  Desync: 39,
  Waiting: 40,
  TooLarge: 41,
  Saved: 42,
} as const;
