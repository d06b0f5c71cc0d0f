// Loads a game made with Fusee, and does for it what an operating system would. `page.rs` of the engine is the other side.
"use strict";

/** @typedef {{flags: string[], module: string, script: string, files: Record<string, number>}} Plan */

/** Starts the keys of the player's files, which the browser's storage holds as Base64. */
const STORED = "fusee:";
const NO_WEBGPU = "This game needs WebGPU, which this browser does not offer. " +
  "Open it in a current Chrome, Edge, Firefox or Safari, with hardware acceleration on.";

const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const bar = /** @type {HTMLProgressElement} */ (document.getElementById("bar"));
/** @type {Plan} */
const plan = JSON.parse(/** @type {HTMLScriptElement} */ (document.getElementById("plan")).text);
/** @type {Map<string, Uint8Array>} */
const fetched = new Map();
let hasEnded = false;

/**
 * A browser that blocks storage throws at any use of it.
 * @returns {Storage | undefined}
 */
function storage() {
  try {
    return localStorage;
  } catch (_) {
    return undefined;
  }
}

/** @type {(path: string) => Uint8Array | undefined} */
function read(path) {
  const store = storage();
  const stored = store && store.getItem(STORED + path);
  return typeof stored === "string" ? Uint8Array.from(atob(stored), (byte) => byte.charCodeAt(0)) : fetched.get(path);
}

/** @type {(path: string, bytes: Uint8Array) => string | undefined} */
function write(path, bytes) {
  try {
    localStorage.setItem(STORED + path, btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
    return undefined;
  } catch (error) {
    return `the browser's storage is full or blocked; delete a save, or allow it for this site (${error})`;
  }
}

/** @type {(folder: string) => string[]} */
function namesIn(folder) {
  const stored = Object.keys(storage() || {}).filter((key) => key.startsWith(STORED));
  const paths = [...fetched.keys(), ...stored.map((key) => key.slice(STORED.length))];
  const start = folder && `${folder}/`;
  return [...new Set(paths.filter((path) => path.startsWith(start)).map((path) => path.slice(start.length).split("/")[0]))];
}

/** @type {(text: string) => void} */
function end(text) {
  if (!hasEnded) {
    [hasEnded, message.textContent, bar.hidden, cover.hidden] = [true, text, true, false];
  }
}

/** @typedef {{readable: ReadableStream<Uint8Array>, writable: WritableStream<Uint8Array>}} Duplex */
/** @typedef {{ready: Promise<void>, datagrams: Duplex, createBidirectionalStream(): Promise<Duplex>, close(): void}} Transport */
/** @typedef {WritableStreamDefaultWriter<Uint8Array>} Writer */
/** @typedef {{arrived: Uint8Array[], opened: Promise<{transport: Transport, stream: Writer}>, datagrams?: Writer}} Session */

/** @type {Map<number, Session>} */
const sessions = new Map();
let sessionsMade = 0;
const [DATAGRAM, STREAM, CLOSED] = [0, 1, 2];

/** @type {(url: string, certificate: Uint8Array) => number} */
function connect(url, certificate) {
  const options = { serverCertificateHashes: [{ algorithm: "sha-256", value: certificate.slice() }] };
  /** @type {Uint8Array[]} */
  const arrived = [];
  /** @type {(bytes: Uint8Array, kind: number) => void} */
  const take = (bytes, kind) => void arrived.push(Uint8Array.from([...bytes, kind]));
  /** @type {(reason: unknown) => void} */
  const fail = (reason) => take(new TextEncoder().encode(`the browser has no connection (${reason})`), CLOSED);
  /** @type {(from: Duplex, kind: number) => Promise<void>} */
  const read = (from, kind) => from.readable.pipeTo(new WritableStream({ write: (bytes) => take(bytes, kind) }));
  const open = async () => {
    /** @type {Transport} */
    const transport = new (Reflect.get(globalThis, "WebTransport"))(url, options);
    Reflect.get(transport, "closed").catch(() => undefined);
    await transport.ready;
    const stream = await transport.createBidirectionalStream();
    session.datagrams = transport.datagrams.writable.getWriter();
    read(transport.datagrams, DATAGRAM).catch(() => undefined);
    read(stream, STREAM).then(() => fail("it was closed"), fail);
    return { transport, stream: stream.writable.getWriter() };
  };
  /** @type {Session} */
  const session = { arrived, opened: open() };
  session.opened.catch(fail);
  sessions.set(++sessionsMade, session);
  return sessionsMade;
}

/** @type {(number: number, bytes: Uint8Array, onStream: boolean) => void} */
function send(number, bytes, onStream) {
  // The bytes are a view of the game's memory, which is used again.
  const [session, copy] = [sessions.get(number), bytes.slice()];
  if (session && onStream) {
    session.opened.then(({ stream }) => stream.write(copy)).catch(() => undefined);
  } else if (session && session.datagrams) {
    session.datagrams.write(copy).catch(() => undefined);
  }
}

/** @type {(number: number) => void} */
function disconnect(number) {
  const session = sessions.get(number);
  sessions.delete(number);
  if (session) {
    session.opened.then(({ transport, stream }) => stream.close().finally(() => transport.close())).catch(() => undefined);
  }
}

Object.assign(globalThis, {
  fuseePage: {
    read,
    write,
    namesIn,
    end,
    flags: () => plan.flags,
    connect,
    send,
    disconnect,
    /** @type {(number: number) => Uint8Array | undefined} */
    receive: (number) => (sessions.get(number) || { arrived: [] }).arrived.shift(),
    /** @type {(text: string) => void} */
    copy: (text) => void navigator.clipboard.writeText(text).catch(() => prompt("Copy this:", text)),
    /** @type {(question: string) => string | undefined} */
    ask: (question) => prompt(question) || undefined,
    allowsSound: () => /** @type {Navigator & {userActivation: {isActive: boolean}}} */ (navigator).userActivation.isActive,
    viewSize: () => Uint32Array.from([innerWidth, innerHeight], (side) => Math.round(side * devicePixelRatio)),
    /** @type {(path: string) => number | undefined} */
    size: (path) => (read(path) || { length: undefined }).length,
    /** @type {(path: string) => void} */
    remove: (path) => localStorage.removeItem(STORED + path),
    /** @type {(title: string) => void} */
    setTitle: (title) => void (document.title = title),
    /** @type {(line: string) => void} */
    print: (line) => console.log("%s", line),
    /** @type {(line: string) => void} */
    log: (line) => console.warn("%s", line),
  },
});

/** @type {(path: string) => Promise<void>} */
async function fetchFile(path) {
  // Checked with the server each time, so that the files of two versions never mix.
  const response = await fetch(path.split("/").map(encodeURIComponent).join("/"), { cache: "no-cache" });
  if (!response.ok || !response.body) {
    throw new Error(`${path}: the server answers ${response.status}`);
  }
  const [reader, pieces] = [response.body.getReader(), /** @type {Uint8Array[]} */ ([])];
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    pieces.push(piece.value);
    bar.value += piece.value.length;
  }
  fetched.set(path, new Uint8Array(await new Blob(pieces).arrayBuffer()));
}

/** @returns {Promise<void>} */
async function start() {
  if (location.protocol === "file:") {
    return end("This game must come from a web server. To try it, run `python3 -m http.server` in its folder.");
  }
  const { gpu } = /** @type {{gpu?: {requestAdapter(): Promise<unknown>}}} */ (navigator);
  if (!plan.flags.includes("--headless") && !(gpu && await gpu.requestAdapter())) {
    return end(isSecureContext ? NO_WEBGPU : "This game needs WebGPU, which browsers offer only to pages on https or localhost.");
  }
  bar.max = Object.values(plan.files).reduce((sum, size) => sum + size);
  const waiting = Object.keys(plan.files);
  // A browser refuses thousands of requests at once.
  await Promise.all(Array.from({ length: 8 }, async () => {
    for (let path = waiting.pop(); path !== undefined; path = waiting.pop()) {
      await fetchFile(path);
    }
  }));
  const game = await import(new URL(plan.script, location.href).href);
  await game.default({ module_or_path: fetched.get(plan.module) });
  fetched.delete(plan.module);
  cover.hidden = !hasEnded;
}

start().catch((error) => end(`The game cannot start. ${error}`));
