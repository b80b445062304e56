<!-- These replace or add to the styles of Pandoc's reference document. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:style w:type="paragraph" w:default="1" w:styleId="Normal">
  <w:name w:val="Normal"/><w:qFormat/>
  <w:rPr><w:rFonts w:ascii="Cambria" w:hAnsi="Cambria"/><w:sz w:val="22"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="BodyText">
  <w:name w:val="Body Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
  <w:pPr><w:spacing w:before="80" w:after="120" w:line="276" w:lineRule="auto"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Title">
  <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:pBdr><w:bottom w:val="single" w:sz="10" w:space="8" w:color="1F4F86"/></w:pBdr><w:spacing w:before="480" w:after="280"/></w:pPr>
  <w:rPr><w:b/><w:sz w:val="52"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Heading1">
  <w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:keepNext/><w:pageBreakBefore/><w:spacing w:before="400" w:after="200"/><w:outlineLvl w:val="0"/></w:pPr>
  <w:rPr><w:b/><w:sz w:val="38"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Heading2">
  <w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:keepNext/><w:spacing w:before="320" w:after="100"/><w:outlineLvl w:val="1"/></w:pPr>
  <w:rPr><w:b/><w:color w:val="1F4F86"/><w:sz w:val="28"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Heading3">
  <w:name w:val="heading 3"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:keepNext/><w:spacing w:before="240" w:after="80"/><w:outlineLvl w:val="2"/></w:pPr>
  <w:rPr><w:b/><w:sz w:val="23"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="SourceCode">
  <w:name w:val="Source Code"/><w:basedOn w:val="Normal"/><w:qFormat/>
  <w:pPr><w:shd w:val="clear" w:color="auto" w:fill="F5F5F5"/><w:wordWrap w:val="0"/></w:pPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="VerbatimChar">
  <w:name w:val="Verbatim Char"/><w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:sz w:val="18"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="objectives">
  <w:name w:val="objectives"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="1F4F86"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="EFF4FA"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="callout">
  <w:name w:val="callout"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="1C7A57"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="EDF7F2"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="warning">
  <w:name w:val="warning"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="A8350F"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="FCF0EB"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="box-title">
  <w:name w:val="box-title"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:keepNext/><w:spacing w:before="240" w:after="60"/></w:pPr>
  <w:rPr><w:b/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="contents">
  <w:name w:val="contents"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:spacing w:before="0" w:after="60"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="notice">
  <w:name w:val="notice"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:spacing w:before="0" w:after="80"/></w:pPr>
  <w:rPr><w:color w:val="5F5F5F"/><w:sz w:val="19"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="picture">
  <w:name w:val="picture"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:spacing w:before="0" w:after="0"/><w:jc w:val="center"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="continued">
  <w:name w:val="continued"/><w:basedOn w:val="picture"/>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="captioned">
  <w:name w:val="captioned"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:keepNext/><w:jc w:val="center"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="figure-caption">
  <w:name w:val="figure-caption"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:jc w:val="center"/></w:pPr>
  <w:rPr><w:sz w:val="20"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="notes">
  <w:name w:val="notes"/><w:basedOn w:val="BodyText"/><w:qFormat/>
  <w:pPr><w:spacing w:before="0" w:after="50"/><w:ind w:left="360" w:hanging="360"/></w:pPr>
  <w:rPr><w:sz w:val="18"/></w:rPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="reference-number">
  <w:name w:val="reference-number"/><w:rPr><w:b/><w:color w:val="1F4F86"/></w:rPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="caution">
  <w:name w:val="caution"/><w:rPr><w:b/><w:color w:val="A8350F"/></w:rPr>
</w:style>
<w:style w:type="table" w:default="1" w:styleId="Table">
  <w:name w:val="Table"/><w:qFormat/>
  <w:tblPr>
    <w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/><w:insideH w:val="single" w:sz="4" w:color="BBBBBB"/></w:tblBorders>
    <w:tblCellMar><w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr></w:tblStylePr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="references">
  <w:name w:val="references"/><w:basedOn w:val="BodyText"/><w:pPr><w:ind w:left="567" w:hanging="567"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="byline">
  <w:name w:val="byline"/><w:basedOn w:val="BodyText"/><w:rPr><w:sz w:val="26"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="contents-title">
  <w:name w:val="contents-title"/><w:basedOn w:val="BodyText"/>
  <w:pPr><w:keepNext/><w:pageBreakBefore/></w:pPr><w:rPr><w:b/><w:sz w:val="32"/></w:rPr>
</w:style>
</w:styles>
