from wordkin.operations.base import Base


class Comparing(Base):
    pass
