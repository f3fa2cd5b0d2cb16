// The names that Node 26 exports and we lack. tests/node-apis.mjs writes this file.

/** @type {Record<string, {functions?: string, objects?: string, flags?: Record<string, boolean>}>} */
const names = {
  'child_process': {
    functions: `_forkChild ChildProcess exec execFile execFileSync execSync fork spawn spawnSync`,
  },
  'cluster': {
    functions: `Worker setupPrimary setupMaster fork disconnect`,
    objects: `_events _eventsCount _maxListeners workers settings SCHED_NONE SCHED_RR schedulingPolicy`,
    flags: { isWorker: false, isMaster: true, isPrimary: true },
  },
  'dgram': {
    functions: `createSocket Socket`,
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
  'async_hooks': {
    functions: `createHook executionAsyncId triggerAsyncId executionAsyncResource`,
    objects: `asyncWrapProviders`,
  },
  'console': {
    functions: `context createTask`,
  },
  'constants': {
    objects: `UV_FS_O_FILEMAP UV_FS_O_TEMPORARY UV_FS_O_SHORT_LIVED UV_FS_O_SEQUENTIAL UV_FS_O_RANDOM OPENSSL_VERSION_NUMBER
      SSL_OP_ALL SSL_OP_ALLOW_NO_DHE_KEX SSL_OP_ALLOW_UNSAFE_LEGACY_RENEGOTIATION SSL_OP_CIPHER_SERVER_PREFERENCE
      SSL_OP_CISCO_ANYCONNECT SSL_OP_COOKIE_EXCHANGE SSL_OP_CRYPTOPRO_TLSEXT_BUG SSL_OP_DONT_INSERT_EMPTY_FRAGMENTS
      SSL_OP_LEGACY_SERVER_CONNECT SSL_OP_NO_COMPRESSION SSL_OP_NO_ENCRYPT_THEN_MAC SSL_OP_NO_QUERY_MTU
      SSL_OP_NO_RENEGOTIATION SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION SSL_OP_NO_SSLv2 SSL_OP_NO_SSLv3
      SSL_OP_NO_TICKET SSL_OP_NO_TLSv1 SSL_OP_NO_TLSv1_1 SSL_OP_NO_TLSv1_2 SSL_OP_NO_TLSv1_3
      SSL_OP_PRIORITIZE_CHACHA SSL_OP_TLS_ROLLBACK_BUG ENGINE_METHOD_RSA ENGINE_METHOD_DSA ENGINE_METHOD_DH
      ENGINE_METHOD_RAND ENGINE_METHOD_EC ENGINE_METHOD_CIPHERS ENGINE_METHOD_DIGESTS ENGINE_METHOD_PKEY_METHS
      ENGINE_METHOD_PKEY_ASN1_METHS ENGINE_METHOD_ALL ENGINE_METHOD_NONE DH_CHECK_P_NOT_SAFE_PRIME
      DH_CHECK_P_NOT_PRIME DH_UNABLE_TO_CHECK_GENERATOR DH_NOT_SUITABLE_GENERATOR RSA_PKCS1_PADDING
      RSA_SSLV23_PADDING RSA_NO_PADDING RSA_PKCS1_OAEP_PADDING RSA_X931_PADDING RSA_PKCS1_PSS_PADDING
      RSA_PSS_SALTLEN_DIGEST RSA_PSS_SALTLEN_MAX_SIGN RSA_PSS_SALTLEN_AUTO defaultCoreCipherList TLS1_VERSION
      TLS1_1_VERSION TLS1_2_VERSION TLS1_3_VERSION POINT_CONVERSION_COMPRESSED POINT_CONVERSION_UNCOMPRESSED
      POINT_CONVERSION_HYBRID defaultCipherList`,
  },
  'crypto': {
    functions: `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman
      createDiffieHellmanGroup createECDH createMac createPrivateKey createPublicKey createSecretKey createSign
      createVerify diffieHellman generatePrime generatePrimeSync getCiphers getCipherInfo getCurves getDiffieHellman
      getMacs hkdf hkdfSync parsePKCS12 pbkdf2 pbkdf2Sync generateKeyPair generateKeyPairSync generateKey
      generateKeySync privateDecrypt privateEncrypt publicDecrypt publicEncrypt randomUUIDv7 scrypt scryptSync sign
      setEngine getFips setFips verify encapsulate decapsulate Certificate Cipheriv Decipheriv DiffieHellman
      DiffieHellmanGroup ECDH KeyObject Sign Verify X509Certificate secureHeapUsed`,
    objects: `constants`,
  },
  'diagnostics_channel': {
    functions: `boundedChannel BoundedChannel`,
  },
  'dns': {
    functions: `lookupService Resolver setServers getServers resolve resolve4 resolve6 resolveAny resolveCaa resolveCname
      resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse`,
    objects: `ADDRCONFIG ALL V4MAPPED NODATA FORMERR SERVFAIL NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED
      TIMEOUT EOF FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI
      ADDRGETNETWORKPARAMS CANCELLED`,
  },
  'dns/promises': {
    functions: `lookupService Resolver setServers getServers resolve resolve4 resolve6 resolveAny resolveCaa resolveCname
      resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse`,
    objects: `NODATA FORMERR SERVFAIL NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT EOF FILE NOMEM
      DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`,
  },
  'domain': {
    objects: `_stack`,
  },
  'fs': {
    functions: `glob globSync mkdtempDisposableSync openAsBlob openAsBlobSync statfs statfsSync unwatchFile watch watchFile
      FileReadStream FileWriteStream Utf8Stream`,
    objects: `lchmod lchmodSync`,
  },
  'fs/promises': {
    functions: `glob statfs lchmod mkdtempDisposable watch`,
  },
  'module': {
    functions: `_findPath _resolveLookupPaths _load _resolveFilename _initPaths _preloadModules registerHooks runMain register
      enableCompileCache findPackageJSON flushCompileCache getCompileCacheDir stripTypeScriptTypes findSourceMap
      SourceMap getSourceMapsSupport setSourceMapsSupport`,
    objects: `_pathCache constants`,
  },
  'net': {
    functions: `_createServerHandle _normalizeArgs _TransferredBoundSocket BlockList SocketAddress BoundSocket`,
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
    functions: `PerformanceResourceTiming eventLoopUtilization createSlidingWindowHistogram importHistogram`,
    objects: `constants`,
  },
  'process': {
    functions: `_rawDebug binding _linkedBinding dlopen _getActiveRequests _getActiveHandles getActiveResourcesInfo _kill
      threadCpuUsage constrainedMemory availableMemory execve openStdin getgroups _fatalException
      addUncaughtExceptionCaptureCallback _tickCallback setSourceMapsEnabled _debugProcess _debugEnd
      _startProfilerIdleNotifier _stopProfilerIdleNotifier initgroups setgroups setegid seteuid setgid setuid`,
    objects: `moduleLoadList _events _eventsCount _maxListeners finalization allowedNodeEnvironmentFlags sourceMapsEnabled
      debugPort _eval _preload_modules report`,
  },
  'readline': {
    functions: `emitKeypressEvents`,
  },
  'stream': {
    functions: `_isArrayBufferView _isUint8Array _uint8ArrayToBuffer`,
  },
  'stream/web': {
    functions: `ReadableStreamTee CompressionStream DecompressionStream`,
  },
  'sys': {
    functions: `_errnoException _exceptionWithHostPort transferableAbortSignal transferableAbortController MIMEType MIMEParams
      debounce throttle setTraceSigInt`,
  },
  'url': {
    functions: `URLPattern fileURLToPathBuffer`,
  },
  'util': {
    functions: `_errnoException _exceptionWithHostPort transferableAbortSignal transferableAbortController MIMEType MIMEParams
      debounce throttle setTraceSigInt`,
  },
  'worker_threads': {
    functions: `markAsUncloneable moveMessagePortToContext postMessageToThread`,
    objects: `locks`,
  },
  'test': {
    functions: `getTestContext run`,
    objects: `snapshot assert`,
  },
};

module.exports = names;
