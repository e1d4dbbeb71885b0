// Syntax colours. HLSL, GLSL and WGSL are alike enough to share them.

/** The first kind that matches wins, and its name is its CSS class. */
const TOKEN_KINDS = {
  remark: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/,
  keyword:
    /[#@][ \t]*\w+|\b(?:break|case|const|continue|continuing|default|discard|do|else|enum|export|fn|for|from|highp|if|import|in|inline|inout|let|loop|namespace|operator|out|precise|return|static|struct|switch|template|this|typedef|typename|uniform|use|var|while)\b/,
  type: /\b(?:void|(?:bool|u?int|float|half|double|min1[026](?:float|u?int))(?:[1-4](?:x[1-4])?)?|(?:u?int|float)(?:16|32|64)_t[1-4]?|[fiu]32|array|ptr|[biu]?vec[2-4][fiu]?|mat[2-4](?:x[2-4]f?)?|texture_\w+|[iu]?sampler(?:[23]D|Cube)\w*|Texture(?:[123]D|Cube)\w*|Sampler\w*State)\b/,
  number: /\b(?:true|false)\b|(?:\b0[xX][\da-fA-F]+|(?:\b\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[fFhHilLuU]*/,
  call: /\b[A-Za-z_]\w*(?=\()/,
};
const KIND_NAMES = Object.keys(TOKEN_KINDS);
const TOKEN = new RegExp(Object.values(TOKEN_KINDS).map((kind) => `(${kind.source})`).join("|"), "g");

/** @param {string} source */
function highlighted(source) {
  const code = make("code", "");
  let done = 0;
  for (const match of source.matchAll(TOKEN)) {
    const start = match.index ?? 0;
    const kind = KIND_NAMES[match.indexOf(match[0], 1) - 1];
    code.append(source.slice(done, start), make("span", kind, match[0]));
    done = start + match[0].length;
  }
  code.append(source.slice(done));
  return code;
}

/**
 * One block for each line, so that a line which wraps goes on further in than it began.
 * @param {string} source
 */
function highlightedLines(source) {
  const lines = [make("code", "line")];
  for (const token of highlighted(source.replaceAll("\t", "    ")).childNodes) {
    const kind = token instanceof Element ? token.className : "";
    for (const piece of token.textContent?.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      lines[lines.length - 1].append(kind ? make("span", kind, piece) : piece);
      if (piece.endsWith("\n")) lines.push(make("code", "line"));
    }
  }
  for (const line of lines) line.style.setProperty("--depth", `${line.textContent?.search(/[^ ]|$/)}ch`);
  return lines;
}

/**
 * Preformatted text under a caption.
 * @param {string} title
 * @param {Node[]} lines
 * @param {Node[]} extras More for the caption.
 */
function pane(title, lines, ...extras) {
  return make("figure", "pane", make("figcaption", "", make("b", "", title), ...extras), make("pre", "", ...lines));
}

/**
 * @param {string} title
 * @param {string} source
 * @param {Node[]} extras
 */
function codePane(title, source, ...extras) {
  return pane(title, highlightedLines(source), ...extras);
}

