from wordkin.operations.base import Base


class Evaluating(Base):
    pass
