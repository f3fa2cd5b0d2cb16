/*
 * What the writer and the reader of V8's format share. They know the values that JSON has, and
 * references. For any other kind they call `other` on their own object, and that calls them back.
 */
#ifndef PH_JS_NODE_V8_WIRE_H
#define PH_JS_NODE_V8_WIRE_H

#include "js/host/host.h"

enum ph_wire_tag {
    PH_WIRE_PADDING = 0,
    PH_WIRE_UNDEFINED = '_',
    PH_WIRE_NULL = '0',
    PH_WIRE_TRUE = 'T',
    PH_WIRE_FALSE = 'F',
    PH_WIRE_HOLE = '-',
    PH_WIRE_INT32 = 'I',
    PH_WIRE_UINT32 = 'U',
    PH_WIRE_DOUBLE = 'N',
    PH_WIRE_UTF8 = 'S',
    PH_WIRE_LATIN1 = '"',
    PH_WIRE_UTF16 = 'c',
    PH_WIRE_REFERENCE = '^',
    PH_WIRE_OBJECT = 'o',
    PH_WIRE_OBJECT_END = '{',
    PH_WIRE_SPARSE = 'a',
    PH_WIRE_SPARSE_END = '@',
    PH_WIRE_DENSE = 'A',
    PH_WIRE_DENSE_END = '$',
};

/* At this depth they go on through a call of their `value`, at which the engine checks the stack.
 */
enum { PH_WIRE_MAX_DEPTH = 32 };

/* Calls a method with one argument. */
static inline JSValue ph_wire_call(JSContext *ctx, JSValueConst self, const char *name,
                                   JSValueConst argument)
{
    JSValue method = JS_GetPropertyStr(ctx, self, name);
    JSValue result = JS_IsException(method) ? method : JS_Call(ctx, method, self, 1, &argument);
    JS_FreeValue(ctx, method);
    return result;
}

#endif
