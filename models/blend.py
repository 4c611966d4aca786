from dataclasses import replace

from wordkin.core.jobs import Job
from wordkin.models.build import build
from wordkin.models.recipes import Recipe
from wordkin.models.source import Built, Source


def build_blend(source: Source, recipe: Recipe, job: Job) -> Built:
    return build(source, replace(recipe, contexts="dep"), job)
