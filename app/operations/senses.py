from wordkin.operations.base import Base


class Senses(Base):
    pass
