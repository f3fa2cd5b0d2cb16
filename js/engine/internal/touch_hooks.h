/* What the patched engine calls to report its uses of the heap. touches.h has the functions. */
#include "js/engine/touches.h"

enum { PH_CALL_FLAG_OBSERVE = 1 << 8 }; /* no call: it makes the interpreter report instructions */

static void ph_touch_property(JSObject *object, JSAtom atom);
static void ph_touch_contents(JSObject *object);
static void ph_touch_call(JSObject *function, JSValueConst self, int argc, JSValueConst *argv);
static void ph_touch_instruction(JSStackFrame *frame, const uint8_t *pc, JSValue *sp);
static bool ph_instruction_touches(int opcode);
static void ph_touch_frame(JSStackFrame *frame, bool ends);
static void ph_touch_subscription(JSValueConst promise);

#define PH_TOUCHING(call) (unlikely(ph_touching) ? (call) : (void)0)
#define PH_TOUCH(thing, key, how) PH_TOUCHING(ph_touch_observer->touch(thing, key, how))
#define PH_TELL(event, ...)                                                                        \
    (unlikely(ph_touch_observer) ? ph_touch_observer->event(__VA_ARGS__) : (void)0)
