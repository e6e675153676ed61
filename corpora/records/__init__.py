"""Records of a text and further fields, as JSON, tables and Parquet hold them."""
