from wordkin.operations.base import Base


class Lookup(Base):
    pass
