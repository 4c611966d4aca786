from wordkin.operations.base import Base


class Importing(Base):
    pass
