import { Code, type Connection, checkSize, maxCode, Reason } from "./connection.ts";

/** The largest packet, the same as the server's. */
const maxPacket = 1150;
/** How many packets may wait in each direction. More are dropped. */
const maxQueue = 128;

/** Where a server takes WebTransport. */
export interface WebTransportTarget {
  /** An `https:` URL. */
  url: string;
  /** SHA-256 hashes, in base64, of the server's own certificates. None if browsers trust it. */
  hashes?: readonly string[] | undefined;
}

/**
 * Opens a lossy connection of datagrams, or rejects with a {@link Reason}. The signal gives up the
 * attempt, and has no effect once the connection is open.
 */
export async function openWebTransport(
  { url, hashes = [] }: WebTransportTarget,
  signal?: AbortSignal,
): Promise<Connection> {
  let session: WebTransport | undefined;
  const abort = () => session?.close();
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    if (!globalThis.WebTransport) {
      const text = "there is no WebTransport here: browsers keep it for HTTPS and localhost";
      throw new Reason(Code.Lost, text);
    }
    session = new WebTransport(url, {
      congestionControl: "low-latency",
      requireUnreliable: true,
      ...(hashes.length > 0 && { serverCertificateHashes: hashes.map(decodeHash) }),
    });
    const ended = session.closed.then(reasonOf, lost);
    await session.ready;
    return wrap(session, ended);
  } catch (error) {
    abort();
    throw lost(error);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

function decodeHash(base64: string): WebTransportHash {
  return { algorithm: "sha-256", value: Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)) };
}

function reasonOf({ closeCode = Code.Lost, reason }: WebTransportCloseInfo): Reason {
  return new Reason(closeCode <= maxCode ? closeCode : Code.Lost, reason);
}

function lost(cause: unknown): Reason {
  return cause instanceof Reason ? cause : new Reason(Code.Lost, "WebTransport failed", { cause });
}

/** The standard has replaced `writable` with `createWritable`, and browsers have one or both. */
type Datagrams = WebTransportDatagramDuplexStream & { createWritable?(): WritableStream };

function wrap(session: WebTransport, ended: Promise<Reason>): Connection {
  const datagrams: Datagrams = session.datagrams;
  // Both queues start with room for one. The standard has renamed the limits, so set both names.
  Object.assign(datagrams, {
    incomingMaxBufferedDatagrams: maxQueue,
    outgoingMaxBufferedDatagrams: maxQueue,
    incomingHighWaterMark: maxQueue,
    outgoingHighWaterMark: maxQueue,
  });
  // A browser drops a larger datagram without a word.
  const maxSize = Math.min(maxPacket, datagrams.maxDatagramSize || maxPacket);
  const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
  const reader: ReadableStreamDefaultReader<Uint8Array> = datagrams.readable.getReader();
  let open = true;
  let waiting = 0;
  const sent = () => waiting--;
  const end = (reason: Reason) => {
    if (!open) return;
    open = false;
    session.close({ closeCode: reason.code });
    connection.onclose?.(reason);
  };
  const connection: Connection = {
    lossy: true,
    maxSize,
    send(packet) {
      checkSize(packet, maxSize);
      if (!open || waiting >= maxQueue) return;
      waiting++;
      writer.write(packet.slice()).then(sent, sent); // the stream reads it later, so copy
    },
    close: (code) => end(new Reason(code)),
  };
  const receive = ({ value }: ReadableStreamReadResult<Uint8Array>) => {
    if (!open || !value) return;
    read(); // first, so that a callback that throws does not stop the reading
    connection.onmessage?.(value);
  };
  const read = () => reader.read().then(receive, () => {}); // `ended` reports a failure
  read();
  ended.then(end);
  return connection;
}
