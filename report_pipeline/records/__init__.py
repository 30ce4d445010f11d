"""The frozen records that every stage speaks. They import no statistics or drawing library."""
