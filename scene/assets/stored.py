"""Assets that were stored, which must be read as they were then.

Where an earlier release read a file in another way than this one would, that reading is pinned by options. They
stand beside those that the user gave, and are no part of the id, so the asset keeps the one that it was stored under.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.loading import asset_id, load_asset
from poseblend.scene.assets.options import AssetOptions
from poseblend.scene.limits import Limits


def load_pinned(source: bytes, given: AssetOptions, pins: Mapping[str, Any], limits: Limits) -> Asset:
    """An option that the user gave wins over a pin."""
    pins = {name: value for name, value in pins.items() if value is not None and getattr(given, name) is None}
    asset = load_asset(source, limits, **(dict(given) | pins))
    return replace(asset, id=asset_id(source, given), pinned=frozenset(pins)) if pins else asset


def given_options(asset: Asset) -> AssetOptions:
    return asset.options.model_copy(update=dict.fromkeys(asset.pinned))


def pinned_options(asset: Asset) -> AssetOptions:
    return AssetOptions.model_construct(**{name: getattr(asset.options, name) for name in asset.pinned})


def beside(asset: Asset, namesake: Asset | None) -> Asset:
    """The asset, under another id if one that is read in another way has its own.

    That id is the hash of all its options, with one spelt out that changes nothing and that no earlier release had.
    """
    if namesake is None or namesake.options == asset.options:
        return asset
    options = asset.options.model_copy(update={"ignore_extensions": asset.options.ignore_extensions or ()})
    return replace(asset, id=asset_id(asset.source, options), options=options, pinned=frozenset())
