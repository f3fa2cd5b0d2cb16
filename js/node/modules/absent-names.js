// The names that Node 26 exports and we lack. tests/node-apis.mjs writes this file.

/** @type {Record<string, {functions?: string, objects?: string, flags?: Record<string, boolean>}>} */
const names = {
  'http2': {
    functions: `connect createServer createSecureServer getDefaultSettings getPackedSettings getUnpackedSettings
      performServerHandshake Http2ServerRequest Http2ServerResponse`,
    objects: `constants sensitiveHeaders`,
  },
  'inspector': {
    functions: `open close url waitForDebugger Session`,
    objects: `console Network NetworkResources DOMStorage`,
  },
  'inspector/promises': {
    functions: `open close url waitForDebugger Session`,
    objects: `console Network NetworkResources DOMStorage`,
  },
  'repl': {
    functions: `start writer REPLServer Recoverable isValidSyntax`,
    objects: `REPL_MODE_SLOPPY REPL_MODE_STRICT`,
  },
  'trace_events': {
    functions: `createTracing getEnabledCategories`,
  },
  'wasi': {
    functions: `WASI`,
  },
  'ffi': {
    functions: `DynamicLibrary dlopen dlclose dlsym exportArrayBuffer exportArrayBufferView exportString exportBuffer getInt8
      getUint8 getInt16 getUint16 getInt32 getUint32 getInt64 getUint64 getFloat32 getFloat64 getCurrentEventLoop
      getRawPointer setInt8 setUint8 setInt16 setUint16 setInt32 setUint32 setInt64 setUint64 setFloat32 setFloat64
      toArrayBuffer toBuffer`,
    objects: `suffix types`,
  },
  'sea': {
    functions: `isSea getAsset getRawAsset getAssetAsBlob getAssetKeys`,
  },
  'sqlite': {
    functions: `DatabaseSync StatementSync Session backup`,
    objects: `constants`,
  },
  'test/reporters': {
    functions: `dot junit spec tap lcov`,
  },
  '_http_common': {
    functions: `freeParser isLenient calculateLenientFlags prepareError`,
    objects: `chunkExpression continueExpression parsers kIncomingMessage kSkipPendingData`,
  },
  '_http_incoming': {
    functions: `readStart readStop`,
    objects: `kDetachAbortSignal`,
  },
  '_http_outgoing': {
    functions: `parseUniqueHeadersOption`,
    objects: `kHighWaterMark kUniqueHeaders`,
  },
  '_http_server': {
    functions: `setupConnectionsTracking storeHTTPOptions httpServerPreClose`,
    objects: `kServerResponse kConnectionsCheckingInterval`,
  },
  'async_hooks': {
    functions: `createHook executionAsyncId triggerAsyncId executionAsyncResource`,
    objects: `asyncWrapProviders`,
  },
  'child_process': {
    functions: `_forkChild`,
  },
  'console': {
    functions: `context createTask`,
  },
  'constants': {
    objects: `UV_FS_O_FILEMAP UV_FS_O_TEMPORARY UV_FS_O_SHORT_LIVED UV_FS_O_SEQUENTIAL UV_FS_O_RANDOM OPENSSL_VERSION_NUMBER
      ENGINE_METHOD_RSA ENGINE_METHOD_DSA ENGINE_METHOD_DH ENGINE_METHOD_RAND ENGINE_METHOD_EC ENGINE_METHOD_CIPHERS
      ENGINE_METHOD_DIGESTS ENGINE_METHOD_PKEY_METHS ENGINE_METHOD_PKEY_ASN1_METHS ENGINE_METHOD_ALL
      ENGINE_METHOD_NONE RSA_SSLV23_PADDING defaultCipherList`,
  },
  'crypto': {
    functions: `argon2 argon2Sync createMac getMacs parsePKCS12 setEngine setFips encapsulate decapsulate Certificate
      secureHeapUsed`,
  },
  'diagnostics_channel': {
    functions: `boundedChannel BoundedChannel`,
  },
  'domain': {
    objects: `_stack`,
  },
  'fs': {
    functions: `Utf8Stream`,
  },
  'http': {
    functions: `setGlobalProxyFromEnv`,
  },
  'module': {
    functions: `_load _resolveFilename registerHooks register stripTypeScriptTypes`,
  },
  'net': {
    functions: `_createServerHandle _normalizeArgs _TransferredBoundSocket BoundSocket`,
  },
  'path': {
    functions: `_makeLong`,
  },
  'path/posix': {
    functions: `_makeLong`,
  },
  'path/win32': {
    functions: `_makeLong`,
  },
  'perf_hooks': {
    functions: `PerformanceResourceTiming createSlidingWindowHistogram importHistogram`,
    objects: `constants`,
  },
  'process': {
    functions: `_rawDebug binding _linkedBinding dlopen _getActiveRequests _getActiveHandles _kill threadCpuUsage execve
      _fatalException addUncaughtExceptionCaptureCallback _tickCallback _debugProcess _debugEnd
      _startProfilerIdleNotifier _stopProfilerIdleNotifier`,
    objects: `moduleLoadList _events _eventsCount _maxListeners finalization debugPort _eval _preload_modules`,
  },
  'stream': {
    functions: `_isArrayBufferView _isUint8Array _uint8ArrayToBuffer`,
  },
  'stream/web': {
    functions: `ReadableStreamTee`,
  },
  'sys': {
    functions: `_errnoException _exceptionWithHostPort transferableAbortSignal transferableAbortController debounce throttle
      setTraceSigInt`,
  },
  'tls': {
    functions: `getCertificateCompressionAlgorithms`,
  },
  'url': {
    functions: `URLPattern fileURLToPathBuffer`,
  },
  'util': {
    functions: `_errnoException _exceptionWithHostPort transferableAbortSignal transferableAbortController debounce throttle
      setTraceSigInt`,
  },
  'v8': {
    functions: `cachedDataVersionTag getHeapSnapshot getHeapCodeStatistics getCppHeapStatistics setFlagsFromString Serializer
      Deserializer DefaultSerializer DefaultDeserializer takeCoverage stopCoverage writeHeapSnapshot queryObjects
      setHeapSnapshotNearHeapLimit setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation
      startCpuProfile startHeapProfile`,
    objects: `promiseHooks`,
  },
  'vm': {
    functions: `measureMemory`,
  },
  'worker_threads': {
    functions: `moveMessagePortToContext postMessageToThread`,
    objects: `locks`,
  },
  'zlib': {
    functions: `ZipEntry ZipFile ZipBuffer createZipArchive createZipArchiveSync zipFiles getMaxZipContentSize
      setMaxZipContentSize`,
  },
  'test': {
    functions: `getTestContext run`,
    objects: `snapshot assert`,
  },
  'globalThis': {
    objects: `WebAssembly QuotaExceededError PerformanceResourceTiming URLPattern Storage localStorage sessionStorage`,
  },
};

module.exports = names;
