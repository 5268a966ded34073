//! Words, stems and how common they are.
