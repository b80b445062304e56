"""PDF, through PDFium. `reader` shows the steps in order."""
