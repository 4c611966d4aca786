"""The schema, the store on disk, the taxonomy and the three graph back ends."""
