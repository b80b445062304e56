// KaTeX's MathML as Typst formulas. Nothing is evaluated: elements are built from data.

#let variants = (
  normal: math.upright,
  italic: math.italic,
  bold: it => math.upright(math.bold(it)),
  bold-italic: math.bold,
  double-struck: math.bb,
  script: math.cal,
  fraktur: math.frak,
  sans-serif: it => math.upright(math.sans(it)),
  monospace: math.mono,
)
#let accents = (
  "^": "\u{302}", "~": "\u{303}", "ˉ": "\u{304}", "˘": "\u{306}", "˙": "\u{307}", "¨": "\u{308}", "˚": "\u{30a}",
  "ˇ": "\u{30c}", "ˊ": "\u{301}", "ˋ": "\u{300}", "\u{20d7}": "\u{20d7}", "→": "\u{20d7}", "←": "\u{20d6}", "↔": "\u{20e1}",
)
#let spanning = (
  mover: ("‾": math.overline, "⏞": math.overbrace, "⎴": math.overbracket),
  munder: ("‾": math.underline, "⏟": math.underbrace, "⎵": math.underbracket),
)
#let stretchable = ("∣": "|", "∥": "‖")
#let apply = "\u{2061}"

#let elements(node) = node.children.filter(child => type(child) == dictionary)
#let words(node) = if type(node) == str { node } else { node.children.map(words).join(default: "") }
#let attribute(node, name) = node.attrs.at(name, default: "")
#let length(value) = if value.ends-with("em") { float(value.slice(0, -2)) * 1em } else { 0em }
#let symbols(letters) = letters.clusters().map(one => [#symbol(one)]).join(default: [])
#let is-fence(node) = node.tag == "mo" and attribute(node, "fence") == "true"

#let token(node, applied) = {
  let letters = words(node)
  let variant = variants.at(attribute(node, "mathvariant"), default: none)
  let long = letters.clusters().len() > 1
  if letters in ("", apply) { return [] }
  if node.tag == "mtext" and letters.trim() == "" {
    let widths = ("\u{200a}": 1, "\u{2009}": 3, "\u{2005}": 4, "\u{205f}": 4, "\u{a0}": 5)
    return h(letters.codepoints().map(one => widths.at(one, default: 5)).sum() * 1em / 18)
  }
  if node.tag == "mtext" and letters.ends-with("\u{2063}") { return h(-1em / 6) }
  let body = if node.tag in ("mtext", "mn") { text(letters) } else { symbols(stretchable.at(letters, default: letters)) }
  if node.tag == "mi" and long and variant == none { variant = math.upright }
  if variant != none { body = variant(body) }
  if applied or (node.tag == "mo" and letters.match(regex("^[A-Za-z]{2}")) != none) {
    math.op(math.upright(body))
  } else if node.tag != "mo" {
    math.class("normal", body)
  } else if attribute(node, "minsize") != "" {
    math.stretch(body, size: length(attribute(node, "minsize")))
  } else if letters in stretchable and not is-fence(node) and attribute(node, "stretchy") != "false" {
    math.class("relation", body)
  } else if letters.ends-with("\u{338}") {  // negated
    math.class("relation", body)
  } else if letters in stretchable and not is-fence(node) {
    math.class("normal", body)
  } else {
    body
  }
}

#let grid-of(node, cells) = {
  let aligned = attribute(node, "columnalign")
  if attribute(node, "width") == "100%" {  // a formula with its \tag
    cells.flatten().filter(cell => cell != []).join(math.quad)
  } else if aligned.starts-with("right left") {
    math.mat(delim: none, row-gap: 0.6em, ..cells.map(row => (row.map(math.display).join($&$.body),)))
  } else {
    let side = if aligned.starts-with("left") { left } else if aligned.starts-with("right") { right } else { center }
    math.mat(delim: none, align: side, column-gap: 1em, row-gap: 0.35em, ..cells)
  }
}

#let convert(node, applied: false) = {
  let tag = node.tag
  let inner = elements(node)
  if tag == "annotation" { return [] }
  if tag in ("mi", "mn", "mo", "mtext") and inner == () { return token(node, applied) }
  if tag == "mspace" {
    return if attribute(node, "linebreak") == "newline" { linebreak() } else { h(length(attribute(node, "width"))) }
  }
  let parts = ()
  for (index, child) in inner.enumerate() {
    let next = inner.at(index + 1, default: none)
    parts.push(convert(child, applied: next != none and next.children == (apply,)))
  }
  let body = parts.filter(part => part != []).join(default: [])
  let mark = if tag in spanning { words(inner.at(1)) }
  if tag in ("mtr", "mlabeledtr") { parts }
  else if tag == "mtable" { grid-of(node, parts) }
  else if tag == "mfrac" and attribute(node, "linethickness") == "0px" { math.vec(delim: none, ..parts) }
  else if tag == "mfrac" { math.frac(..parts) }
  else if tag == "msqrt" { math.sqrt(body) }
  else if tag == "mroot" { math.root(..parts.rev()) }
  else if tag == "msub" { math.attach(parts.at(0), br: parts.at(1)) }
  else if tag == "msup" { math.attach(parts.at(0), tr: parts.at(1)) }
  else if tag == "msubsup" { math.attach(parts.at(0), br: parts.at(1), tr: parts.at(2)) }
  else if tag in spanning and mark in spanning.at(tag) { spanning.at(tag).at(mark)(parts.at(0)) }
  else if tag == "mover" and attribute(node, "accent") == "true" and mark in accents {
    math.accent(parts.at(0), accents.at(mark))
  } else if tag in ("mover", "munder", "munderover") {
    let base = if attribute(inner.at(0), "stretchy") == "true" { math.stretch(parts.at(0)) } else { parts.at(0) }
    // A sum knows when its limits belong at the side, as in a fraction.
    if words(inner.at(0)) not in ("∑", "∏") { base = math.limits(base) }
    math.attach(base, b: if tag != "mover" { parts.at(1) }, t: if tag != "munder" { parts.last() })
  }
  else if tag == "mphantom" { hide(body) }
  else if tag == "menclose" and attribute(node, "notation").ends-with("strike") { math.cancel(body) }
  else if tag == "menclose" {
    let inside = text(top-edge: "bounds", bottom-edge: "bounds", math.equation(math.display(body)))
    box(stroke: 0.5pt, inset: 0.3em, inside)
  }
  else if tag == "mpadded" and attribute(node, "width") == "0px" and inner.any(one => one.tag == "mphantom") { "" }
  else if tag == "mrow" and inner != () and (is-fence(inner.first()) or is-fence(inner.last())) { math.lr(body) }
  else if tag == "mstyle" and attribute(node, "displaystyle") == "true" { math.display(body) }
  else if tag == "mi" and applied { math.op(body) }
  else if tag == "mo" and attribute(node, "lspace") == "0.22em" { math.class("binary", body) }
  else { body }
}

#let formula(mathml, display) = {
  let made = math.equation(block: display, convert(xml(bytes(mathml)).first()))
  if not display { return made }
  // One that is wider than the page is shrunk a little, or else runs over several lines.
  layout(room => {
    let width = measure(made).width
    if width <= room.width { block(width: 100%, made) }
    else if width > 1.4 * room.width and not mathml.contains("<mtable") {
      align(center, par(justify: false, leading: 1em, math.equation(math.display(made.body))))
    } else {
      scale(room.width / width * 100%, reflow: true, box(width: width, made))
    }
  })
}
