"""Write the embeddings of the stored questions again."""

from sitr.regulations.vectors import write_vectors
from sitr.tools.manual import VECTORS, stored_questions

if __name__ == "__main__":
    write_vectors(stored_questions(), VECTORS)
