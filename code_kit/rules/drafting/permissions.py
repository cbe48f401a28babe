"""Orders the layers, and decides what each may import."""

from collections.abc import Collection, Iterator

from code_kit.globs import Globs
from code_kit.index.algorithms.ordering import Pair
from code_kit.paths import parent, upwards
from code_kit.rules.drafting.assets import asset_glob, is_asset
from code_kit.rules.drafting.dependencies import Dependencies
from code_kit.rules.drafting.layer import DraftLayer, literal
from code_kit.rules.drafting.survey import Survey
from code_kit.rules.rule import Document

# Between two large layers, this few imports are mistakes rather than a dependency.
_LARGE_LAYER, _STRAY_SHARE = 0.1, 0.005


class Permissions:
    def __init__(self, survey: Survey, layers: dict[str, DraftLayer]) -> None:
        self._survey = survey
        self._layers = layers
        self._folders = {above for folder in set(map(parent, survey.files)) for above in upwards(folder)}
        code = {name: layer for name, layer in layers.items() if not layer.is_tests}
        layer_of = {parent(path): name for name, layer in code.items() for path in layer.files}
        self._between = Dependencies(survey, layer_of, [name for name in code if code[name].is_across_packages])
        self._suites = sorted(layers.keys() - code, key=lambda name: len(layers[name].files))
        self.order = [*self._between.lowest_first, *self._suites]
        """The layers, each after all whose values it may import."""
        self._may_import = {
            name: [lower for lower in self.order[:height] if name in self._suites or self._is_dependency(name, lower)]
            for height, name in enumerate(self.order)
        }

    def allow_downward(self, pairs: Collection[Pair]) -> bool:
        """Lets each pair's first layer import its second, if that is a lower one. Returns whether any is new."""
        before = self._may_import
        self._may_import = {
            name: [lower for lower in self.order[:height] if lower in before[name] or (name, lower) in pairs]
            for height, name in enumerate(self.order)
        }
        return self._may_import != before

    def documents(self) -> Iterator[Document]:
        """Tests first, then from the bottom up. The first match owns a file, so each excludes what later ones own."""
        layers, uncounted = self._layers, self._refused_but_uncounted()
        pending = [name for name in layers if name in self._suites] + self.order[: len(layers) - len(self._suites)]
        while pending:
            name = pending.pop(0)
            layer, matches = layers[name], Globs(layers[name].paths)
            exclude = list(layer.exclude)
            for later in () if layer.is_tests else map(layers.__getitem__, pending):
                if any(map(matches, later.files)):
                    exclude += filter(matches, later.paths) if len(later.paths) > 1 else later.paths
            exclude += self._globs_for(list(filter(matches, uncounted)))
            document: Document = {"name": name, "paths": layer.paths}
            if exclude:
                document["exclude"] = exclude
            document["mayImport"] = self._may_import[name]
            if types := [other for other in self.order if self._takes_types(name, other)]:
                document["mayImportTypes"] = types
            yield document

    def _is_dependency(self, source: str, target: str) -> bool:
        if (source, target) in self._between.declared:
            return True
        imports = self._between.imports
        smaller = min(len(self._layers[name].files) for name in (source, target))
        are_large = smaller >= _LARGE_LAYER * len(self._survey.files)
        stray = _STRAY_SHARE * sum(imports[source, other] for other in self.order) if are_large else 0
        return imports[source, target] > stray

    def _takes_types(self, source: str, target: str) -> bool:
        """Whether most of the imports that `mayImport` refuses are of types."""
        pair = source, target
        return target not in self._may_import[source] and self._between.imports[pair] > 2 * self._between.values[pair]

    def _refused_but_uncounted(self) -> set[str]:
        """The assets and generated files that a layer could not import, if they belonged to the layer around them."""
        layer_of = {path: name for name, layer in self._layers.items() for path in layer.files}
        globs = {name: Globs(layer.paths) for name, layer in self._layers.items()}
        imports = {(layer_of.get(source), target) for source, target in self._survey.imports if target not in layer_of}
        return {
            target
            for source, target in imports
            if source and (is_asset(target) or self._uncounted_folder(target))
            if (owner := next((name for name in globs if globs[name](target)), None))
            if owner != source and owner not in self._may_import[source]
        }

    def _globs_for(self, uncounted: list[str]) -> list[str]:
        folders = sorted({self._uncounted_folder(path) for path in uncounted if not is_asset(path)})
        globs = [literal(folder) + "/**" for folder in folders]
        if assets := list(filter(is_asset, uncounted)):
            globs.append(asset_glob(assets))
        return globs

    def _uncounted_folder(self, path: str) -> str:
        """The outermost folder around a file that holds no source that counts, such as one of generated code."""
        return min((above for above in upwards(parent(path)) if above not in self._folders), key=len, default="")
