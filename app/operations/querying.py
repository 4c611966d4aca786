from wordkin.operations.base import Base


class Querying(Base):
    pass
