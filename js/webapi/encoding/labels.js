// The legacy character sets of the WHATWG Encoding standard.

/** @param {number} part @param {string} [more] */
const iso = (part, more = '') => [`iso-8859-${part}`, `ISO-8859-${part}`, `iso8859-${part} iso8859${part} ${more}`];
/** @param {number} page @param {string} [more] */
const windows = (page, more = '') => [`windows-${page}`, `CP${page}`, `cp${page} x-cp${page} ${more}`];
/** The labels of an ISO set that is read as its Windows superset. @param {number} part @param {number} year */
const isoLabels = (part, year) => `${iso(part).join(' ')} iso_8859-${part} iso_8859-${part}:${year}`.toLowerCase();

/** Each is a name, iconv's name, and the other labels. */
const ONE_BYTE = [
  ['ibm866', 'CP866', '866 cp866 csibm866'],
  iso(2, 'csisolatin2 iso-ir-101 iso_8859-2 iso_8859-2:1987 l2 latin2'),
  iso(3, 'csisolatin3 iso-ir-109 iso_8859-3 iso_8859-3:1988 l3 latin3'),
  iso(4, 'csisolatin4 iso-ir-110 iso_8859-4 iso_8859-4:1988 l4 latin4'),
  iso(5, 'csisolatincyrillic cyrillic iso-ir-144 iso_8859-5 iso_8859-5:1988'),
  iso(
    6,
    'arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 iso-8859-6-e iso-8859-6-i iso-ir-127 ' +
      'iso_8859-6 iso_8859-6:1987',
  ),
  iso(7, 'csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 iso_8859-7 iso_8859-7:1987 sun_eu_greek'),
  iso(8, 'csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 iso_8859-8 iso_8859-8:1988 visual'),
  ['iso-8859-8-i', 'ISO-8859-8', 'csiso88598i logical'],
  iso(10, 'csisolatin6 iso-ir-157 l6 latin6'),
  iso(13),
  iso(14),
  iso(15, 'csisolatin9 iso_8859-15 l9'),
  ['iso-8859-16', 'ISO-8859-16', ''],
  ['koi8-r', 'KOI8-R', 'cskoi8r koi koi8 koi8_r'],
  ['koi8-u', 'KOI8-U', 'koi8-ru'],
  ['macintosh', 'MACINTOSH', 'csmacintosh mac x-mac-roman'],
  ['windows-874', 'CP874', 'dos-874 iso-8859-11 iso8859-11 iso885911 tis-620'],
  windows(1250),
  windows(1251),
  windows(1252, `${isoLabels(1, 1987)} ansi_x3.4-1968 ascii cp819 csisolatin1 ibm819 iso-ir-100 l1 latin1 us-ascii`),
  windows(1253),
  windows(1254, `${isoLabels(9, 1989)} csisolatin5 iso-ir-148 l5 latin5`),
  ...[1255, 1256, 1257, 1258].map((page) => windows(page)),
  ['x-mac-cyrillic', 'MAC-CYRILLIC', 'x-mac-ukrainian'],
  ['x-user-defined', '', ''],
];

const MANY_BYTES = [
  ['gbk', 'GB18030', 'chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 iso-ir-58 x-gbk'],
  ['gb18030', 'GB18030', ''],
  ['big5', 'BIG5-HKSCS', 'big5-hkscs cn-big5 csbig5 x-x-big5'],
  ['euc-jp', 'EUC-JP-MS', 'cseucpkdfmtjapanese x-euc-jp'],
  ['iso-2022-jp', 'ISO-2022-JP-3', 'csiso2022jp'],
  ['shift_jis', 'CP932', 'csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis'],
  [
    'euc-kr',
    'CP949',
    'cseuckr csksc56011987 iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 windows-949',
  ],
];

/** @param {string} label In lower case. */
function findCharset(label) {
  const row = [...ONE_BYTE, ...MANY_BYTES].find(
    ([name, , labels]) => label === name || (label && labels.split(' ').includes(label)),
  );
  return row && { name: row[0], charset: row[1], oneByte: ONE_BYTE.includes(row) };
}

module.exports = { findCharset };
