/** CodeMirror, as the workbench and the diff use it. */
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers, type DecorationSet } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: [tags.string, tags.special(tags.string)], class: "code-string" },
  { tag: tags.comment, class: "code-comment" },
  { tag: [tags.number, tags.bool, tags.null], class: "code-number" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "code-name" },
]);

const look = EditorView.theme({
  "&": { fontSize: "var(--code-size)", color: "var(--vp-c-text-1)" },
  "&.cm-focused": { outline: "2px solid var(--vp-c-brand-1)", outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--vp-font-family-mono)", lineHeight: "1.6" },
  ".cm-content": { caretColor: "var(--vp-c-text-1)" },
  ".cm-gutters": { background: "var(--vp-c-bg)", color: "var(--vp-c-text-3)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 10px" },
  ".cm-line.reached": { background: "var(--reached)", boxShadow: "inset 3px 0 var(--program)" },
});

export function pythonCode(label: string): Extension {
  const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
  const highlighting = syntaxHighlighting(colours);
  return [python(), indentUnit.of("    "), highlighting, lineNumbers(), look, attributes];
}

export const readOnly = [EditorState.readOnly.of(true), EditorView.editable.of(false)];

/** Marks the line that starts at this position, or no line. */
export const reach = StateEffect.define<number | null>();

export const reachedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, change) {
    const effect = change.effects.find((each) => each.is(reach));
    if (!effect) return change.docChanged ? Decoration.none : marks;
    if (effect.value === null) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "reached" }).range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A long line wraps, and its second row is indented further than its first. */
export const wrapping: Extension = [
  EditorView.lineWrapping,
  EditorView.decorations.compute(["doc"], ({ doc }) => {
    const marks = Array.from({ length: doc.lines }, (_, index) => {
      const { from, text } = doc.line(index + 1);
      const hang = text.length - text.trimStart().length + 2;
      const style = `padding-left: ${hang + 1}ch; text-indent: -${hang}ch`;
      return Decoration.line({ attributes: { style } }).range(from);
    });
    return Decoration.set(marks);
  }),
];
