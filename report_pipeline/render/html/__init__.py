"""A document to HTML, from which the PDF and the Word file are made too."""
