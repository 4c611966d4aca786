from wordkin.operations.base import Base


class Running(Base):
    pass
