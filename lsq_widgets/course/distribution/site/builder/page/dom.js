// build.py puts the widgets' own file in this one's place.
export * from "../../../../../widgets/core/js/dom.js";
