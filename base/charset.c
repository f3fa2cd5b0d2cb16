#include "base/charset.h"

#include <string.h>

static const struct ph_charset charsets[] = {
    {"ibm866", "CP866", true, "866 cp866 csibm866"},
    {"iso-8859-2", "ISO-8859-2", true,
     "iso8859-2 iso88592 csisolatin2 iso-ir-101 iso_8859-2 iso_8859-2:1987 l2 latin2"},
    {"iso-8859-3", "ISO-8859-3", true,
     "iso8859-3 iso88593 csisolatin3 iso-ir-109 iso_8859-3 iso_8859-3:1988 l3 latin3"},
    {"iso-8859-4", "ISO-8859-4", true,
     "iso8859-4 iso88594 csisolatin4 iso-ir-110 iso_8859-4 iso_8859-4:1988 l4 latin4"},
    {"iso-8859-5", "ISO-8859-5", true,
     "iso8859-5 iso88595 csisolatincyrillic cyrillic iso-ir-144 iso_8859-5 iso_8859-5:1988"},
    {"iso-8859-6", "ISO-8859-6", true,
     "iso8859-6 iso88596 arabic asmo-708 csiso88596e csiso88596i csisolatinarabic ecma-114 "
     "iso-8859-6-e iso-8859-6-i iso-ir-127 iso_8859-6 iso_8859-6:1987"},
    {"iso-8859-7", "ISO-8859-7", true,
     "iso8859-7 iso88597 csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 iso_8859-7 "
     "iso_8859-7:1987 sun_eu_greek"},
    {"iso-8859-8", "ISO-8859-8", true,
     "iso8859-8 iso88598 csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 iso_8859-8 "
     "iso_8859-8:1988 visual"},
    {"iso-8859-8-i", "ISO-8859-8", true, "csiso88598i logical"},
    {"iso-8859-10", "ISO-8859-10", true, "iso8859-10 iso885910 csisolatin6 iso-ir-157 l6 latin6"},
    {"iso-8859-13", "ISO-8859-13", true, "iso8859-13 iso885913"},
    {"iso-8859-14", "ISO-8859-14", true, "iso8859-14 iso885914"},
    {"iso-8859-15", "ISO-8859-15", true, "iso8859-15 iso885915 csisolatin9 iso_8859-15 l9"},
    {"iso-8859-16", "ISO-8859-16", true, ""},
    {"koi8-r", "KOI8-R", true, "cskoi8r koi koi8 koi8_r"},
    {"koi8-u", "KOI8-U", true, "koi8-ru"},
    {"macintosh", "MACINTOSH", true, "csmacintosh mac x-mac-roman"},
    {"windows-874", "CP874", true, "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620"},
    {"windows-1250", "CP1250", true, "cp1250 x-cp1250"},
    {"windows-1251", "CP1251", true, "cp1251 x-cp1251"},
    {"windows-1252", "CP1252", true,
     "cp1252 x-cp1252 iso-8859-1 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 ansi_x3.4-1968 "
     "ascii cp819 csisolatin1 ibm819 iso-ir-100 l1 latin1 us-ascii"},
    {"windows-1253", "CP1253", true, "cp1253 x-cp1253"},
    {"windows-1254", "CP1254", true,
     "cp1254 x-cp1254 iso-8859-9 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 csisolatin5 "
     "iso-ir-148 l5 latin5"},
    {"windows-1255", "CP1255", true, "cp1255 x-cp1255"},
    {"windows-1256", "CP1256", true, "cp1256 x-cp1256"},
    {"windows-1257", "CP1257", true, "cp1257 x-cp1257"},
    {"windows-1258", "CP1258", true, "cp1258 x-cp1258"},
    {"x-mac-cyrillic", "MAC-CYRILLIC", true, "x-mac-ukrainian"},
    {"x-user-defined", "", true, ""},
    {"gbk", "GB18030", false,
     "chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 iso-ir-58 x-gbk"},
    {"gb18030", "GB18030", false, ""},
    {"big5", "BIG5-HKSCS", false, "big5-hkscs cn-big5 csbig5 x-x-big5"},
    {"euc-jp", "EUC-JP-MS", false, "cseucpkdfmtjapanese x-euc-jp"},
    {"iso-2022-jp", "ISO-2022-JP-3", false, "csiso2022jp"},
    {"shift_jis", "CP932", false, "csshiftjis ms932 ms_kanji shift-jis sjis windows-31j x-sjis"},
    {"euc-kr", "CP949", false,
     "cseuckr csksc56011987 iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 "
     "windows-949"},
    {0},
};

static bool has_word(const char *words, const char *word)
{
    for (size_t size; (size = strcspn(words, " ")); words += size + (words[size] == ' '))
        if (strncmp(words, word, size) == 0 && !word[size])
            return true;
    return false;
}

const struct ph_charset *ph_charset_find(const char *label)
{
    for (const struct ph_charset *charset = charsets; charset->name; charset++)
        if (strcmp(charset->name, label) == 0 || has_word(charset->labels, label))
            return charset;
    return NULL;
}
