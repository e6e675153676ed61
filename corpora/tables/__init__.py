"""What the formats of rows and columns share."""
