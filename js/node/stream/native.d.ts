/** The fields and steps of a stream's side that each chunk needs. The fields have Node's names. */
declare module 'native:stream_side' {
  type Callback = (error?: unknown) => void;

  class StreamSide {
    constructor(stream: object);

    length: number;
    highWaterMark: number;
    objectMode: boolean;
    /** Whether _read() or _write() is on the stack, so that what it causes has to wait. */
    sync: boolean;
    constructed: boolean;
    destroyed: boolean;
    closeEmitted: boolean;
    errorEmitted: boolean;
    errored: unknown;
    ended: boolean;

    // The readable side. reading.c in turn calls some methods of read-side.js.
    flowing: boolean | null;
    decoder: any;
    /** The pipes whose 'drain' is awaited. */
    awaitDrainWriters: Set<object> | null;
    endEmitted: boolean;
    /** The end came while nobody listened. */
    endUnannounced: boolean;
    reading: boolean;
    readingMore: boolean;
    needReadable: boolean;
    emittedReadable: boolean;
    dataListening: boolean;
    dataEmitted: boolean;
    /** Takes a chunk that is not empty, unless it comes too late. Returns whether there is room for more. */
    admit(chunk: unknown, encoding: string | undefined, front: boolean): boolean;
    /** Emits it or queues it. */
    deliver(chunk: unknown): void;
    /** Without a size, whatever there is. */
    read(size?: number): any;
    enqueue(chunk: unknown, front: boolean): void;
    dequeue(): any;
    queued(): any[];
    hasRoom(): boolean;
    /** Emits 'readable', and flows. */
    announce(): void;
    flow(): void;
    planAnnouncement(): void;
    planReadAhead(): void;

    // The writable side. writing.c in turn calls some methods of write-side.js.
    corked: number;
    writing: boolean;
    /** Callbacks and steps that 'finish' has to wait for. */
    pendingcb: number;
    bufferedRequestCount: number;
    needDrain: boolean;
    ending: boolean;
    /** A tick will call `report`. */
    reportDue: boolean;
    /** Sends it or holds it. Returns whether there is room for more, or why it was refused. */
    submit(chunk: unknown, encoding: string, callback: unknown): boolean | Error;
    send(chunk: unknown, encoding: string, callback: Callback | undefined): void;
    sendMany(writes: object[], encoding: undefined, callback: Callback | undefined): void;
    report(callback: Callback | undefined, count: number): void;
  }
  export = StreamSide;
}
