from wordkin.operations.base import Base


class Exporting(Base):
    pass
