/* native:iconv, as native.d.ts describes it. */
#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "base/charset.h"
#include "js/host/host.h"

/* No character set makes more UTF-8 of one byte, and a flush adds at most a character. */
enum { GROWTH = 4, FLUSH_ROOM = 16 };

static JSClassID converter_class;

static void finalize(JSRuntime *rt, JSValue self)
{
    (void)rt;
    iconv_t converter = JS_GetOpaque(self, converter_class);
    if (converter)
        iconv_close(converter);
}

static JSValue convert(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    size_t size;
    iconv_t converter = JS_GetOpaque2(ctx, self, converter_class);
    char *in = converter ? (char *)ph_js_bytes(ctx, argv[0], &size) : NULL;
    if (!in)
        return JS_EXCEPTION;
    size_t left = size, room = size * GROWTH + FLUSH_ROOM;
    char *text = js_malloc(ctx, room), *out = text;
    if (!text)
        return JS_EXCEPTION;

    bool last = JS_ToBool(ctx, argv[1]), mended = false;
    while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && room >= 3) {
        if (errno == EINVAL && !last)
            break;
        size_t skipped = errno == EINVAL || !left ? left : 1;
        in += skipped;
        left -= skipped;
        out = mempcpy(out, "\xef\xbf\xbd", 3);
        room -= 3;
        mended = true;
    }
    if (last)
        iconv(converter, NULL, NULL, &out, &room);

    JSValue string = JS_NewStringLen(ctx, text, (size_t)(out - text));
    js_free(ctx, text);
    if (JS_IsException(string))
        return string;
    JSValue result = JS_NewArray(ctx);
    JS_DefinePropertyValueUint32(ctx, result, 0, string, JS_PROP_C_W_E);
    JS_DefinePropertyValueUint32(ctx, result, 1, JS_NewInt64(ctx, size - left), JS_PROP_C_W_E);
    JS_DefinePropertyValueUint32(ctx, result, 2, JS_NewBool(ctx, mended), JS_PROP_C_W_E);
    return result;
}

static JSValue open_converter(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *charset = JS_ToCString(ctx, argv[0]);
    if (!charset)
        return JS_EXCEPTION;
    iconv_t converter = iconv_open("UTF-8", charset);
    JS_FreeCString(ctx, charset);
    if ((intptr_t)converter == -1)
        return JS_UNDEFINED;
    JSValue object = JS_NewObjectClass(ctx, (int)converter_class);
    if (JS_IsException(object))
        iconv_close(converter);
    else
        JS_SetOpaque(object, converter);
    return object;
}

static JSValue find_charset(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *label = JS_ToCString(ctx, argv[0]);
    if (!label)
        return JS_EXCEPTION;
    const struct ph_charset *charset = ph_charset_find(label);
    JS_FreeCString(ctx, label);
    JSValue result = charset ? JS_NewObject(ctx) : JS_UNDEFINED;
    if (JS_IsObject(result)) {
        JS_DefinePropertyValueStr(ctx, result, "name", JS_NewString(ctx, charset->name), 0);
        JS_DefinePropertyValueStr(ctx, result, "charset", JS_NewString(ctx, charset->iconv_name),
                                  0);
        JS_DefinePropertyValueStr(ctx, result, "oneByte", JS_NewBool(ctx, charset->one_byte), 0);
    }
    return result;
}

PH_JS_NATIVE(iconv)
{
    static const JSClassDef definition = {"Converter", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {JS_CFUNC_DEF("convert", 2, convert)};
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("open", 1, open_converter),
                                                   JS_CFUNC_DEF("find", 1, find_charset)};
    if (ph_js_class(ctx, &converter_class, &definition, methods, PH_COUNT(methods)) < 0)
        return JS_EXCEPTION;
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
