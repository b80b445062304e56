// The pages of a book or report, from Pandoc's tree (see tree.py).
#import "mathml.typ": formula

#let accent = rgb("#1f4f86")
#let muted = luma(95)
#let alarm = rgb("#a8350f")
#let hairline = 0.4pt + luma(185)

#let fonts(language, face: "Serif") = {
  let region = (ja: "JP", ko: "KR").at(language, default: "SC")
  // In Chinese, quotation marks and dashes come from the Chinese font.
  let latin = if language in ("zh", "ja") { (name: "Libertinus Serif", covers: "latin-in-cjk") } else { "Libertinus Serif" }
  let system = (JP: ("Hiragino Mincho ProN", "Yu Mincho"), KR: ("AppleMyungjo", "Batang"), SC: ("Songti SC", "SimSun"))
  (latin, "Noto " + face + " CJK " + region, "Source Han " + face + " " + region, ..system.at(region), "Libertinus Serif", "Noto Serif")
}

// Shrinks what would not fit, and enlarges nothing.
#let fitted(body, height: 190mm) = layout(room => {
  let size = measure(body)
  let factor = calc.min(1, room.width / calc.max(size.width, 1pt), height / calc.max(size.height, 1pt))
  scale(factor * 100%, reflow: true, box(width: size.width, body))
})

#let picture(name, alt) = context {
  let natural = measure(image(name)).width
  fitted(image(name, alt: alt, width: natural * if name.ends-with(".svg") { 0.87 } else { 0.75 }))
}

// What is short stays on one page.
#let whole(body) = layout(room => block(breakable: measure(body, width: room.width).height > 6cm, body))

#let panel(hue, body) = block(
  width: 100%, fill: hue.lighten(94%), stroke: (left: 2pt + hue), inset: (x: 11pt, y: 9pt), spacing: 1.3em, whole(body),
)

#let styles = (
  objectives: panel.with(accent),
  callout: panel.with(rgb("#1c7a57")),
  warning: panel.with(alarm),
  box-title: body => block(sticky: true, below: 0.8em, strong(body)),
  picture: body => align(center, block(spacing: 1.2em, body)),
  continued: body => align(center, block(spacing: 0pt, body)),
  captioned: body => align(center, block(above: 1.3em, below: 0.9em, sticky: true, body)),
  figure-caption: body => align(center, block(width: 90%, above: 0.9em, below: 1.5em, text(0.9em, body))),
  questions: body => { set par(justify: false); body },
  notice: body => { set par(justify: false); block(below: 0.8em, text(0.86em, fill: muted, body)) },
  byline: body => block(above: 0.9em, text(1.15em, body)),
  references: body => { set par(justify: false, hanging-indent: 2em); body },
  notes: body => {
    set text(0.74em)
    set par(justify: false, spacing: 0.75em, leading: 0.5em, hanging-indent: 1.2em)
    body
  },
  number: body => text(fill: accent, body) + h(0.3em),
  reference-number: body => text(fill: accent, weight: "bold", body) + h(0.2em),
  cite: body => sym.wj + text(fill: accent, body),
  caution: body => text(fill: alarm, weight: "bold", body),
)

#let styled(attributes, body) = {
  let (anchor, classes, _) = attributes
  if anchor != "" [#metadata(none)#label(anchor)]
  if classes == () { body } else { styles.at(classes.first())(body) }
}

// The words in some nodes. A script without spaces breaks anywhere, so its runs do not count.
#let words(found) = {
  if type(found) == array { found.map(words).flatten() } else if type(found) != dictionary { () }
  else if found.t == "Str" { found.c.split(regex("[\\s/\\p{Han}\\p{Hiragana}\\p{Katakana}-]")) }
  else if found.t == "Code" { found.c.last().split() } else { words(found.at("c", default: none)) }
}

// Columns keep their natural width where the page allows. Otherwise each holds its longest word, and they share the rest.
#let ruled(sides, head, rows, longest) = layout(room => {
  set text(if sides.len() > 6 { 0.75em } else { 0.9em })
  set par(justify: false)
  context {
    let needs = array.zip(head.map(strong), ..rows).map(cells => calc.max(..cells.map(cell => measure(cell).width)) + 11pt)
    let fits(need) = needs.sum() <= room.width or need <= room.width / sides.len() / 2
    let least = needs.zip(longest).map(((need, word)) => if fits(need) { need } else { calc.min(need, calc.max(measure(strong(word)).width + 12pt, room.width / sides.len() / 2)) })
    let wants = needs.zip(least).map(((need, width)) => calc.pow((need - width) / 1pt + 0.001, 0.7))
    let spare = calc.min(room.width, needs.sum()) - least.sum()
    block(width: 100%, align(center, table(
      columns: if spare < 0pt { least.map(width => width / 1pt * 1fr) } else { least.zip(wants).map(((width, want)) => width + spare * want / wants.sum()) },
      align: sides, stroke: (_, y) => (top: if y == 0 { 0.8pt } else if y == 1 { 0.5pt } else { hairline }, bottom: 0.8pt),
      table.header(..head.map(strong)), ..rows.flatten(),
    )))
  }
})

// Items stand further apart than the paragraphs within them.
#let listing(maker, items, bodies) = context {
  let near = par.leading * 1.2
  if items.all(item => item.len() < 2) { block(maker(spacing: near, ..bodies)) } else {
    set par(spacing: near)
    block(spacing: near * 1.5, maker(spacing: near * 1.7, ..bodies.map(whole)))
  }
}

#let show-all(nodes) = for node in nodes {
  let (kind, c) = (node.t, node.at("c", default: none))
  if kind == "Str" { text(c) }
  else if kind == "Math" { formula(node.mathml, c.first().t == "DisplayMath") }
  else if kind == "Plain" { show-all(c) }
  else if kind == "Para" and c.map(part => part.t) == ("Strong",) { block(sticky: true, show-all(c)) }  // a title
  else if kind == "Para" { show-all(c); parbreak() }
  else if kind in ("Span", "Div") { styled(c.first(), [#show-all(c.last())]) }
  else if kind == "Superscript" { super(typographic: false, size: 0.66em, show-all(c)) }
  else if kind == "Link" {
    let address = c.last().first()
    link(if address.starts-with("#") { label(address.slice(1)) } else { address }, text(fill: accent, [#show-all(c.at(1))]))
  }
  else if kind == "Emph" { emph[#show-all(c)] }
  else if kind == "Strong" { strong[#show-all(c)] }
  else if kind == "Strikeout" { strike[#show-all(c)] }
  else if kind == "Code" { raw(c.last()) }
  else if kind == "LineBreak" { linebreak() }
  else if kind == "Image" { picture(c.last().first(), c.at(1).first().c) }
  else if kind == "Header" { heading(level: c.first(), outlined: c.at(1).at(1) == ())[#show-all(c.last())] }
  else if kind == "CodeBlock" { raw(c.last(), block: true, lang: c.first().at(1).at(0, default: none)) }
  else if kind == "BlockQuote" { block(stroke: (left: 1.5pt + luma(200)), inset: (left: 11pt, y: 2pt), show-all(c)) }
  else if kind == "BulletList" { listing(list, c, c.map(item => [#show-all(item)])) }
  else if kind == "OrderedList" {
    let (start, style, _) = c.first()
    let maker = if style.t == "Decimal" { enum.with(start: start) } else { enum.with(numbering: "(A)") }
    listing(maker, c.last(), c.last().map(item => [#show-all(item)]))
  }
  else if kind == "Table" {
    let sides = c.at(2).map(column => (AlignLeft: left, AlignCenter: center, AlignRight: right).at(column.first().t))
    let cells = (..c.at(3).last(), ..c.at(4).first().last()).map(row => row.last().map(cell => cell.last()))
    let rows = cells.map(row => row.map(cell => [#show-all(cell)]))
    let longest = range(sides.len()).map(at => ("", ..words(cells.map(row => row.at(at)))).sorted(key: word => word.len()).last())
    whole(ruled(sides, rows.first(), rows.slice(1), longest))
  }
  else { line(length: 100%, stroke: hairline) }
}

#let running-head(name) = context {
  let chapters = query(heading.where(level: 1, outlined: true)).filter(it => it.location().page() <= here().page())
  if chapters != () and chapters.last().location().page() != here().page() {
    set text(0.8em, fill: muted)
    set par(justify: false)
    grid(columns: if measure(name).width < 7cm { (auto, 1fr) } else { (2fr, 1fr) }, gutter: 2em, align: (left + bottom, right + bottom), name, chapters.last().body)
  }
}

#let book(data) = {
  let (is-book, wide) = (data.kind == "book", data.language in ("zh", "ja", "ko"))
  set document(title: data.name, author: data.author, keywords: data.mark, date: none)
  set page(paper: data.paper, margin: (x: 27mm, top: 28mm, bottom: 27mm))
  set text(font: fonts(data.language), size: if wide { 10.5pt } else { 11pt }, lang: data.language)
  set par(justify: true, leading: if wide { 0.9em } else { 0.66em }, spacing: if wide { 1.4em } else { 1.15em })
  set list(indent: 0.5em)
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts(data.language)))
  // These scripts have no italics, and no spaces to set a formula off.
  show emph: it => { show regex("\\p{Han}+"): set text(font: fonts(data.language, face: "Sans").slice(1)); it }
  show math.equation.where(block: false): it => if wide { h(0.15em, weak: true) + it + h(0.15em) } else { it }
  show raw: set text(font: ("DejaVu Sans Mono", ..fonts(data.language).slice(1)))
  show raw.where(block: true): set par(justify: false, leading: 0.6em)
  show raw.where(block: true): it => block(width: 100%, fill: luma(246), inset: 9pt, radius: 2pt, text(0.92em, it))
  show heading: set par(justify: false, leading: 0.55em)
  show heading: set text(hyphenate: false)
  show heading: set block(above: 1.7em, below: 0.95em)
  show heading.where(level: 2): set text(if is-book { 14pt } else { 12pt }, fill: accent)
  show heading.where(level: 1): set text(if is-book { 22pt } else { 15pt })
  show heading.where(level: 1): it => if is-book {
    pagebreak(weak: true)
    block(width: 100%, inset: (top: 12mm, bottom: 12pt), below: 20pt, stroke: (bottom: 0.8pt + accent), it)
  } else { it }
  show outline.entry.where(level: 1): set block(above: if is-book { 1.3em } else { 0.7em })
  show outline.entry.where(level: 1): set text(weight: if is-book { "bold" } else { "regular" })
  show outline: set par(justify: false)
  set outline.entry(fill: repeat(text(fill: luma(170), weight: "regular")[.], gap: 0.35em))

  let title(size) = block(below: size * 0.6, par(justify: false, leading: size * 0.5, text(size, weight: "bold", hyphenate: false)[#show-all(data.title)]))
  let opening(size) = {
    title(size)
    line(length: 100%, stroke: 1.2pt + accent)
    text(1.1em)[#show-all(data.description)]
    if data.byline != () { block(above: size, show-all(data.byline)) }
    if data.cover != none { block(above: size, image(data.cover, alt: data.name, width: 100%, height: 115mm, fit: "contain")) }
  }
  if is-book {
    page({ set par(justify: false); v(1fr); opening(32pt); v(2fr) })
  }
  set page(header: running-head(data.name), footer: context align(center, text(0.85em, fill: muted, counter(page).display())))
  if is-book {
    outline(title: data.contents, depth: 2, indent: 1.2em)
    block(above: 3em, show-all(data.notices))
  } else {
    opening(23pt)
    show-all(data.notices)
    outline(title: text(12pt, data.contents), depth: 1)
  }
  let style(at) = { let node = data.body.at(at, default: (t: none)); if node.t == "Div" { node.c.first().at(1).at(0, default: none) } }
  let is-named(at) = data.body.at(at).c.last().any(part => part.t == "Para" and part.c.at(0, default: (t: none)).t == "Strong")
  // The prose names a numbered figure, so it may float, and leave no half-empty page behind.
  let floats(at) = at >= 0 and style(at) == "captioned" and style(at + 1) == "figure-caption" and is-named(at + 1)
  // Soon after a chapter opens, the top of the page would be above its title.
  let side(at) = if data.body.slice(calc.max(0, at - 12), at).any(node => node.t == "Header" and node.c.first() == 1) { bottom } else { auto }
  for (at, node) in data.body.enumerate().filter(((at, _)) => not floats(at - 1)) {
    if floats(at) { place(side(at), float: true, clearance: 1.8em, block(width: 100%, show-all(data.body.slice(at, at + 2)))) }
    else if is-book and style(at) == "notes" { columns(2, gutter: 7mm, show-all((node,))) }
    else { show-all((node,)) }
  }
}

// Trial runs, which show what would stop the book, and the pictures of formats that cannot hold SVG.
#let formulas(all) = for mathml in all { block(formula(mathml, false)) }
#let pictures(names) = for name in names { image(name, width: 1cm) }
#let glyphs(characters) = for character in characters [#box(character) ]
#let alone(name) = page(width: auto, height: auto, margin: 0pt, context image(name, width: calc.min(measure(image(name)).width, 250mm)))
