"""The report as a PDF. Importing this package's modules loads fpdf2 and HarfBuzz."""
