// @ts-check
// Turns what is pasted from a word processor or a web page into Markdown, so that headings still count as headings.

const UNSEEN = new Set(["SCRIPT", "STYLE", "TEMPLATE", "HEAD", "NOSCRIPT", "svg"]);
const BLOCKS = new Set(["P", "DIV", "SECTION", "ARTICLE", "HEADER", "FOOTER", "FIGURE", "FIGCAPTION", "DT", "DD"]);
/** Without any of these, the plain text on the clipboard is the better copy: code editors offer HTML too. */
const STRUCTURE = "h1, h2, h3, h4, h5, h6, p, ul, ol, table, a[href], strong, em";

/** Null if the HTML has no structure to keep. @param {string} html */
export function markdownOf(html) {
  // A parsed document is inert: it runs no script and loads nothing. The page's policy refuses `style` even there.
  const renamed = html.replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/\sstyle=/i, " data-style="));
  const { body } = new DOMParser().parseFromString(renamed, "text/html");
  return body.querySelector(STRUCTURE) ? tidy(inside(body)) : null;
}

/** @param {string} text */
function tidy(text) {
  const outsideCode = (/** @type {string} */ part) => part.replace(/ *\n\s*\n */g, "\n\n");
  const parts = text.split(/(\n```\n[^]*?\n```\n)/);
  const tidied = parts.map((part, index) => (index % 2 ? `\n${part}\n` : outsideCode(part).trim()));
  return tidied.join("").trim();
}

/** @param {Node} node @returns {string} */
function inside(node) {
  return [...node.childNodes].map(convert).join("");
}

/** @param {Node} node */
function oneLine(node) {
  return inside(node).replace(/\s+/g, " ").trim();
}

/** @param {Node} node @returns {string} */
function convert(node) {
  if (node instanceof Text) return node.data.replace(/\s+/g, " ");
  if (!(node instanceof Element) || UNSEEN.has(node.tagName)) return "";
  const tag = node.tagName;
  const style = node.getAttribute("data-style") ?? "";
  const block = (/** @type {string} */ text) => `\n\n${text}\n\n`;

  if (/^H[1-6]$/.test(tag)) {
    const text = oneLine(node).replaceAll("**", "");
    return text && block(`${"#".repeat(Number(tag[1]))} ${text}`);
  }
  // Word writes a list as paragraphs, each with its bullet as text.
  if (/mso-list:\s*ignore/i.test(style)) return /^\d/.test(oneLine(node)) ? `${parseInt(oneLine(node))}. ` : "- ";
  if (tag === "UL" || tag === "OL") return block(list(node));
  if (node instanceof HTMLTableElement) return block(table(node));
  if (tag === "PRE") return block(`\`\`\`\n${node.textContent?.trimEnd()}\n\`\`\``);
  if (tag === "BLOCKQUOTE") return block(tidy(inside(node)).replace(/^/gm, "> "));
  if (BLOCKS.has(tag)) return block(inside(node));
  if (tag === "BR") return "\n";
  if (tag === "CODE") return wrap(inside(node), "`", "`");
  if (tag === "IMG") return address(node, "src") && `![${node.getAttribute("alt") ?? ""}](${address(node, "src")})`;
  if (tag === "A" && address(node, "href")) return wrap(inside(node), "[", `](${address(node, "href")})`);

  // Google Docs marks bold with a style, and wraps everything in a <b> whose style says otherwise.
  const weight = /font-weight:\s*(\w+)/.exec(style)?.[1];
  const bold = weight ? weight === "bold" || Number(weight) >= 600 : tag === "B" || tag === "STRONG";
  const italic = tag === "I" || tag === "EM" || /font-style:\s*italic/.test(style);
  const signs = (bold ? "**" : "") + (italic ? "*" : "");
  return wrap(inside(node), signs, signs);
}

/**
 * Markdown's signs must touch the words, and cannot span blocks.
 * @param {string} text @param {string} before @param {string} after
 */
function wrap(text, before, after) {
  const words = text.trim();
  return words && !words.includes("\n") ? text.replace(words, () => before + words + after) : text;
}

/** @param {Element} element @param {string} attribute */
function address(element, attribute) {
  const value = element.getAttribute(attribute) ?? "";
  return /^(https?:|mailto:|\/)/i.test(value)
    ? value.replace(/[ ()]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`)
    : "";
}

/** @param {Element} element */
function list(element) {
  let number = Number(element.getAttribute("start") ?? 1);
  const items = [...element.children].map((child) => {
    const isItem = child.tagName === "LI";
    const text = tidy(isItem ? inside(child) : convert(child)).replace(/\n+/g, "\n    ");
    return isItem ? `${element.tagName === "OL" ? `${number++}.` : "-"} ${text}` : `    ${text}`;
  });
  return items.join("\n");
}

/** @param {HTMLTableElement} element */
function table(element) {
  const rows = [...element.rows].map((row) => [...row.cells].map((cell) => oneLine(cell).replaceAll("|", "\\|")));
  const width = Math.max(0, ...rows.map((cells) => cells.length));
  rows.splice(1, 0, Array(width).fill("---"));
  const line = (/** @type {string[]} */ cells) =>
    `| ${Array.from({ length: width }, (_, at) => cells[at] ?? "").join(" | ")} |`;
  return `${element.caption ? oneLine(element.caption) : ""}\n\n${rows.map(line).join("\n")}`;
}
