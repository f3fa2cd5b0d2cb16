// fs.constants.
const openFlags = Object.fromEntries(Object.entries(require('native:fs').flags).filter(([name]) => name[0] === 'O'));

/** @type {Record<string, number>} */
const constants = Object.assign(Object.create(null), openFlags, {
  F_OK: 0,
  R_OK: 4,
  W_OK: 2,
  X_OK: 1,
  S_IFMT: 0o170000,
  S_IFREG: 0o100000,
  S_IFDIR: 0o040000,
  S_IFCHR: 0o020000,
  S_IFBLK: 0o060000,
  S_IFIFO: 0o010000,
  S_IFLNK: 0o120000,
  S_IFSOCK: 0o140000,
  UV_FS_SYMLINK_DIR: 1,
  UV_FS_SYMLINK_JUNCTION: 2,
});
for (const [who, all, shift] of /** @type {const} */ ([
  ['USR', 'U', 6],
  ['GRP', 'G', 3],
  ['OTH', 'O', 0],
])) {
  constants[`S_IRWX${all}`] = 7 << shift;
  for (const right of 'RWX') constants[`S_I${right}${who}`] = constants[`${right}_OK`] << shift;
}
['EXCL', 'FICLONE', 'FICLONE_FORCE'].forEach((name, bit) => {
  constants[`COPYFILE_${name}`] = constants[`UV_FS_COPYFILE_${name}`] = 1 << bit;
});
['UNKNOWN', 'FILE', 'DIR', 'LINK', 'FIFO', 'SOCKET', 'CHAR', 'BLOCK'].forEach((name, type) => {
  constants[`UV_DIRENT_${name}`] = type;
});

module.exports = { constants };
