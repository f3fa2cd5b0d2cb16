// The events that have an `on…` property.

/** Elements, the document and the window have these. */
const ELEMENT_EVENTS =
  `abort animationend animationiteration animationstart auxclick beforeinput blur cancel change click
close contextmenu copy cut dblclick drag dragend dragenter dragleave dragover dragstart drop ended error focus input
invalid keydown keypress keyup load mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup paste pause
play pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup progress reset
resize scroll select submit toggle transitionend transitionstart wheel`.split(/\s/);

/** Only the window has these, and the body on its behalf. */
const WINDOW_EVENTS = `beforeunload hashchange message messageerror offline online pagehide pageshow popstate
rejectionhandled storage unhandledrejection unload`.split(/\s/);

/** The body's handlers for these are the window's too. */
const BODY_PASSES_ON = ['blur', 'error', 'focus', 'load', 'resize', 'scroll'];

module.exports = { ELEMENT_EVENTS, WINDOW_EVENTS, BODY_PASSES_ON };
