/* global note */
note('external ' + document.currentScript.id);
