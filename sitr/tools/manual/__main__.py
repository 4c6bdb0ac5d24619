"""Write the embeddings of the stored texts again."""

from sitr.regulations.vectors import write_vectors
from sitr.tools.manual import VECTORS, stored_texts

if __name__ == "__main__":
    write_vectors(stored_texts(), VECTORS)
