// The names that Node 26 exports from each module that we lack. tests/node-apis.mjs writes this file.

/** @type {Record<string, {functions: string, objects: string}>} */
const names = {
  'child_process': {
    functions: `_forkChild ChildProcess exec execFile execFileSync execSync fork spawn spawnSync`,
    objects: ``,
  },
  'cluster': {
    functions: `Worker setupPrimary setupMaster fork disconnect`,
    objects: `_events _eventsCount _maxListeners isWorker isMaster isPrimary workers settings SCHED_NONE SCHED_RR
      schedulingPolicy`,
  },
  'dgram': {
    functions: `createSocket Socket`,
    objects: ``,
  },
  'http': {
    functions: `_connectionListener Agent ClientRequest IncomingMessage OutgoingMessage Server ServerResponse createServer
      validateHeaderName validateHeaderValue get request setMaxIdleHTTPParsers setGlobalProxyFromEnv WebSocket
      CloseEvent MessageEvent`,
    objects: `METHODS STATUS_CODES maxHeaderSize globalAgent`,
  },
  'http2': {
    functions: `connect createServer createSecureServer getDefaultSettings getPackedSettings getUnpackedSettings
      performServerHandshake Http2ServerRequest Http2ServerResponse`,
    objects: `constants sensitiveHeaders`,
  },
  'https': {
    functions: `Agent Server createServer get request`,
    objects: `globalAgent`,
  },
  'inspector': {
    functions: `open close url waitForDebugger Session`,
    objects: `console Network NetworkResources DOMStorage`,
  },
  'inspector/promises': {
    functions: `open close url waitForDebugger Session`,
    objects: `console Network NetworkResources DOMStorage`,
  },
  'punycode': {
    functions: `decode encode toASCII toUnicode`,
    objects: `version ucs2`,
  },
  'repl': {
    functions: `start writer REPLServer Recoverable isValidSyntax`,
    objects: `REPL_MODE_SLOPPY REPL_MODE_STRICT`,
  },
  'tls': {
    functions: `getCiphers getCertificateCompressionAlgorithms getCACertificates setDefaultCACertificates convertALPNProtocols
      checkServerIdentity createSecureContext SecureContext TLSSocket Server createServer connect`,
    objects: `CLIENT_RENEG_LIMIT CLIENT_RENEG_WINDOW DEFAULT_CIPHERS DEFAULT_ECDH_CURVE DEFAULT_MIN_VERSION
      DEFAULT_MAX_VERSION rootCertificates`,
  },
  'trace_events': {
    functions: `createTracing getEnabledCategories`,
    objects: ``,
  },
  'v8': {
    functions: `cachedDataVersionTag getHeapSnapshot getHeapStatistics getHeapSpaceStatistics getHeapCodeStatistics
      getCppHeapStatistics setFlagsFromString Serializer Deserializer DefaultSerializer DefaultDeserializer
      deserialize takeCoverage stopCoverage serialize writeHeapSnapshot queryObjects setHeapSnapshotNearHeapLimit
      setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation startCpuProfile startHeapProfile`,
    objects: `promiseHooks startupSnapshot`,
  },
  'vm': {
    functions: `Script createContext createScript runInContext runInNewContext runInThisContext isContext compileFunction
      measureMemory`,
    objects: `constants`,
  },
  'wasi': {
    functions: `WASI`,
    objects: ``,
  },
  'zlib': {
    functions: `crc32 Deflate Inflate Gzip Gunzip DeflateRaw InflateRaw Unzip BrotliCompress BrotliDecompress ZstdCompress
      ZstdDecompress deflate deflateSync gzip gzipSync deflateRaw deflateRawSync unzip unzipSync inflate inflateSync
      gunzip gunzipSync inflateRaw inflateRawSync brotliCompress brotliCompressSync brotliDecompress
      brotliDecompressSync zstdCompress zstdCompressSync zstdDecompress zstdDecompressSync createDeflate
      createInflate createDeflateRaw createInflateRaw createGzip createGunzip createUnzip createBrotliCompress
      createBrotliDecompress createZstdCompress createZstdDecompress ZipEntry ZipFile ZipBuffer createZipArchive
      createZipArchiveSync zipFiles getMaxZipContentSize setMaxZipContentSize`,
    objects: `constants codes`,
  },
  'ffi': {
    functions: `DynamicLibrary dlopen dlclose dlsym exportArrayBuffer exportArrayBufferView exportString exportBuffer getInt8
      getUint8 getInt16 getUint16 getInt32 getUint32 getInt64 getUint64 getFloat32 getFloat64 getCurrentEventLoop
      getRawPointer setInt8 setUint8 setInt16 setUint16 setInt32 setUint32 setInt64 setUint64 setFloat32 setFloat64
      toString toArrayBuffer toBuffer`,
    objects: `suffix types`,
  },
  'sea': {
    functions: `isSea getAsset getRawAsset getAssetAsBlob getAssetKeys`,
    objects: ``,
  },
  'sqlite': {
    functions: `DatabaseSync StatementSync Session backup`,
    objects: `constants`,
  },
  'test/reporters': {
    functions: `dot junit spec tap lcov`,
    objects: ``,
  },
};

module.exports = names;
