"""The public object."""

from wordkin.operations.comparing import Comparing
from wordkin.operations.exporting import Exporting
from wordkin.operations.importing import Importing
from wordkin.operations.lookup import Lookup
from wordkin.operations.running import Running


class Thesaurus(Running, Importing, Comparing, Exporting, Lookup):
    """A store, and everything that can be done with it. Results are pandas frames.

    `store` is a folder: by default `WORDKIN_STORE`, or else `./wordkin-store`. `wordnet` is the
    path of a wordnet, `"english"` or `"none"`; by default the store's own is used, and
    `wordnet_encoding` is that of its file. `scheduler` is the address of a Dask cluster to work
    on. `progress` receives notes and progress.

    >>> Thesaurus().relate("dog", "puppy").relation[0]
    'hyponym'
    """
