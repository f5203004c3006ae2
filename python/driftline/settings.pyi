# Made by: python -m driftline._settings_stub > python/driftline/settings.pyi
# ruff: noqa: E501
# fmt: off
from collections.abc import Collection, Mapping
from typing import Any, Final, Literal

from driftline._settings import SettingsBase

__all__ = ["LstSettings", "LstSimulationSettings", "SiliconSettings", "SiliconSimulationSettings", "TpcSettings", "TpcSimulationSettings"]

class LstSettings(SettingsBase):
    """Of line segment tracking."""
    field: Final[float]
    """Along +z, of at least 0.1 either way; with a map, that at the origin (T). Takes a number from -20 to 20."""
    min_pt: Final[float]
    """The lowest transverse momentum sought (GeV). Takes a number from 0.3 to 100."""
    luminous_length: Final[float]
    """Tracks point to within this of z = 0 (cm). Takes a number from 0 to 100."""
    max_impact: Final[float]
    """The impact parameter allowed at min_pt; stiffer tracks may have more (cm). Takes a number from 0 to 20."""
    displaced_radius: Final[float]
    """From this radius outwards the next two apply instead (cm). Takes a number from 0 to 10000."""
    displaced_length: Final[float]
    """As luminous_length, for displaced tracks (cm). Takes a number from 0 to 300."""
    displaced_impact: Final[float]
    """As max_impact, for displaced tracks (cm). Takes a number from 0 to 20."""
    layer_material: Final[float]
    """One module, at normal incidence (X0). Takes a number from 0 to 1."""
    gap_material: Final[float]
    """Services between the layers (X0/cm). Takes a number from 0 to 0.1."""
    pixel_material: Final[float]
    """A seed's last layer and its support; each other has half (X0). Takes a number from 0 to 1."""
    alignment: Final[float]
    """How well a module's position is known (cm). Takes a number from 0.001 to 1."""
    resolution_scale: Final[float]
    """Hit errors, in units of cell size / sqrt(12). Takes a number from 0.5 to 10."""
    seed_error_scale: Final[float]
    """A factor on the errors that seeds state. Takes a number from 0.5 to 10."""
    mini_doublet_sigmas: Final[float]
    """Beyond the largest bend between two sensors (sigma). Takes a number from 0 to 20."""
    pointing_sigmas: Final[float]
    """Beyond the luminous region, for a segment (sigma). Takes a number from 0 to 20."""
    segment_sigmas: Final[float]
    """Between the arcs that two mini-doublets imply (sigma). Takes a number from 0 to 20."""
    triplet_sigmas: Final[float]
    """Between two segments, before the fit (sigma). Takes a number from 0 to 20."""
    quintuplet_sigmas: Final[float]
    """Between two triplets, before the fit (sigma). Takes a number from 0 to 20."""
    seed_sigmas: Final[float]
    """Between a seed and a T3 or T5, before the fit (sigma). Takes a number from 0 to 20."""
    max_chi2: Final[float]
    """Per degree of freedom, for every fit. Takes a number from 0 to 1000."""
    growth_sigmas: Final[float]
    """Between a track and a hit that it gains (sigma). Takes a number from 0 to 20."""
    growth_odds: Final[float]
    """That a track left hits in a module, against those there being strays. Takes a number from 0.001 to 1000000."""
    triplet_score_margin: Final[float]
    """Loosens the T3 working points (logit). Takes a number from -100 to 100."""
    quintuplet_score_margin: Final[float]
    """Loosens the T5 working points (logit). Takes a number from -100 to 100."""
    seeded_score_margin: Final[float]
    """Loosens the pT3 and pT5 working points (logit). Takes a number from -100 to 100."""
    track_score_margin: Final[float]
    """Loosens the working points of grown tracks (logit). Takes a number from -100 to 100."""
    max_mini_doublets_per_hit: Final[int]
    """In a dense core, the straightest stay. Takes an integer from 1 to 1000000."""
    max_mini_doublets_per_module: Final[int]
    """A crowded module's hits share these, but each may keep one. Takes an integer from 1 to 1000000000."""
    max_segments_per_mini_doublet: Final[int]
    """In a dense core, the best by chi-square stay. Takes an integer from 1 to 1000000."""
    max_triplets_per_segment: Final[int]
    """The same, before the fit. Takes an integer from 1 to 1000000."""
    max_triplets_per_mini_doublet: Final[int]
    """The same, by score. Takes an integer from 1 to 1000000."""
    max_quintuplets_per_triplet: Final[int]
    """The same, by chi-square and score. Takes an integer from 1 to 1000000."""
    max_seeds_per_chain: Final[int]
    """The same, by chi-square. Takes an integer from 1 to 1000000."""
    duplicate_seed_hits: Final[int]
    """Two pLS that share this many are duplicates (hits). Takes an integer from 1 to 5."""
    duplicate_quintuplet_hits: Final[int]
    """The same for T5s (hits). Takes an integer from 1 to 11."""
    duplicate_seeded_quintuplet_hits: Final[int]
    """The same for pT5s; one seed counts 4 (hits). Takes an integer from 1 to 15."""
    duplicate_seeded_triplet_hits: Final[int]
    """The same for pT3s (hits). Takes an integer from 1 to 11."""
    clean_seeds: Final[bool]
    """Remove duplicates among the seeds. Takes true or false."""
    triplet_seeds: Final[bool]
    """Also emit bare seeds of three hits. Takes true or false."""
    cleaning: Final[Literal["default", "cms-2025"]]
    """The final stage. Takes default or cms-2025."""
    max_shared_fraction: Final[float]
    """default: the share of its outer hits that better candidates may hold. Takes a number from 0 to 1."""
    max_shared_pixel_hits: Final[int]
    """default: the same for a bare seed's hits (hits). Takes an integer from 0 to 4."""
    same_track_sigmas: Final[float]
    """default: helices this close in every parameter are one (sigma). Takes a number from 0 to 20."""
    hit_worth: Final[float]
    """default: what each hit adds to a track's score in the ranking (logit). Takes a number from 0 to 100."""
    cms_window: Final[float]
    """cms-2025: the reach in eta and phi of the second T5 pass. Takes a number from 0 to 1."""
    cms_wide_cone: Final[float]
    """cms-2025: goes with cms_near_embedding, and with a seed's working point (dR^2). Takes a number from 0 to 1."""
    cms_narrow_cone: Final[float]
    """cms-2025: goes with cms_far_embedding; also T5 against pT3 (dR^2). Takes a number from 0 to 1."""
    cms_seed_cone: Final[float]
    """cms-2025: pT3 against pT5, and seed against seed (dR^2). Takes a number from 0 to 1."""
    cms_emitted_seed_cone: Final[float]
    """cms-2025: a seed against an emitted pT5 or pT3 (dR^2). Takes a number from 0 to 1."""
    cms_near_embedding: Final[float]
    """cms-2025: between T5 embeddings, in the wide cone (d^2). Takes a number from 0 to 100."""
    cms_far_embedding: Final[float]
    """cms-2025: the same in the narrow cone, or with shared hits (d^2). Takes a number from 0 to 100."""
    cms_shared_hits: Final[int]
    """cms-2025: in the second T5 pass (hits). Takes an integer from 1 to 11."""
    cms_working_point_scale: Final[float]
    """cms-2025: a factor on the seed embedding's working points. Takes a number from 0 to 100."""
    seed_iterations: Final[str | Collection[int]]
    """The values of see_algo whose seeds are used. Takes a list of integers from 0 to 51, all or none."""
    skip_bad_seeds: Final[bool]
    """Leave out and count seeds with a NaN, instead of refusing the event. Takes true or false."""
    energy_loss: Final[float]
    """What a fast particle loses on average (GeV/X0). Takes a number from 0 to 1."""
    pixel_hits: Final[bool]
    """Fit a seed's own hits where the events have them, not its stated helix. Takes true or false."""
    pixel_across_error: Final[float]
    """A pixel hit's, in azimuth (cm). Takes a number from 0.0001 to 1."""
    pixel_along_error: Final[float]
    """The same in z, or in a disk's radius (cm). Takes a number from 0.0001 to 1."""
    pixel_barrel_length: Final[float]
    """Pixel hits further from z = 0 lie on disks (cm). Takes a number from 0 to 10000."""
    max_cluster_size: Final[int]
    """Wider outer hits are left out and counted (cells). Takes an integer from 1 to 65535."""
    scored_shared_pixel_hits: Final[int]
    """default: how many more a stiff bare seed may share if its classifier agrees (hits). Takes an integer from 0 to 4."""
    join_kinks: Final[bool]
    """default: make one candidate of the parts before and after a kink. Takes true or false."""
    seed_score_margin: Final[float]
    """Loosens the working points of bare seeds (logit). Takes a number from -100 to 100."""
    kink_score_margin: Final[float]
    """Loosens the working points of kinks (logit). Takes a number from -100 to 100."""
    seeds_first: Final[bool]
    """default: follow the seeds first, and build chains only on the hits that they leave. Takes true or false."""
    max_mini_doublets_per_event: Final[int]
    """Of more than these, chains are built on the straightest. Takes an integer from 1 to 1000000000."""
    max_triplet_impact: Final[float]
    """T3s that miss the beam line by more, beyond their errors, are dropped (cm). Takes a number from 0 to 10000."""
    def __init__(
        self, base: Mapping[str, Any] | None = None, /, *,
        field: float = 3.8,
        min_pt: float = 0.8,
        luminous_length: float = 20.0,
        max_impact: float = 0.3,
        displaced_radius: float = 45.0,
        displaced_length: float = 60.0,
        displaced_impact: float = 5.0,
        layer_material: float = 0.035,
        gap_material: float = 0.0005,
        pixel_material: float = 0.04,
        alignment: float = 0.006,
        resolution_scale: float = 1.15,
        seed_error_scale: float = 1.3,
        mini_doublet_sigmas: float = 1.5,
        pointing_sigmas: float = 2.5,
        segment_sigmas: float = 3.0,
        triplet_sigmas: float = 3.5,
        quintuplet_sigmas: float = 5.0,
        seed_sigmas: float = 4.0,
        max_chi2: float = 6.0,
        growth_sigmas: float = 4.5,
        growth_odds: float = 10.0,
        triplet_score_margin: float = 0.0,
        quintuplet_score_margin: float = 0.0,
        seeded_score_margin: float = 0.0,
        track_score_margin: float = 0.0,
        max_mini_doublets_per_hit: int = 8,
        max_mini_doublets_per_module: int = 1024,
        max_segments_per_mini_doublet: int = 32,
        max_triplets_per_segment: int = 4,
        max_triplets_per_mini_doublet: int = 12,
        max_quintuplets_per_triplet: int = 4,
        max_seeds_per_chain: int = 4,
        duplicate_seed_hits: int = 3,
        duplicate_quintuplet_hits: int = 7,
        duplicate_seeded_quintuplet_hits: int = 2,
        duplicate_seeded_triplet_hits: int = 2,
        clean_seeds: bool = True,
        triplet_seeds: bool = False,
        cleaning: Literal["default", "cms-2025"] = 'default',
        max_shared_fraction: float = 0.45,
        max_shared_pixel_hits: int = 0,
        same_track_sigmas: float = 3.0,
        hit_worth: float = 0.3,
        cms_window: float = 0.1,
        cms_wide_cone: float = 0.02,
        cms_narrow_cone: float = 0.001,
        cms_seed_cone: float = 1e-05,
        cms_emitted_seed_cone: float = 1e-06,
        cms_near_embedding: float = 0.1,
        cms_far_embedding: float = 1.0,
        cms_shared_hits: int = 5,
        cms_working_point_scale: float = 1.0,
        seed_iterations: str | Collection[int] = '4,22',
        skip_bad_seeds: bool = False,
        energy_loss: float = 0.05,
        pixel_hits: bool = True,
        pixel_across_error: float = 0.0009,
        pixel_along_error: float = 0.002,
        pixel_barrel_length: float = 22.5,
        max_cluster_size: int = 16,
        scored_shared_pixel_hits: int = 1,
        join_kinks: bool = True,
        seed_score_margin: float = 0.0,
        kink_score_margin: float = 0.0,
        seeds_first: bool = True,
        max_mini_doublets_per_event: int = 350000,
        max_triplet_impact: float = 10000.0,
    ) -> None: ...

class LstSimulationSettings(SettingsBase):
    """Of the tracker's toy simulation."""
    seed: Final[int]
    """The same seed gives the same events. Takes an integer from 0 to 4294967295."""
    events: Final[int]
    """How many events to make. Takes an integer from 1 to 1000000000."""
    pileup: Final[float]
    """Mean further collisions; if negative, 200 for collisions, else 0. Takes a number from -1 to 1000."""
    field: Final[float]
    """The uniform field along +z, of at least 0.1 either way (T). Takes a number from -20 to 20."""
    material: Final[float]
    """Scales scattering, energy loss and interactions. Takes a number from 0 to 3."""
    inefficiency: Final[float]
    """The chance that a sensor misses a particle. Takes a number from 0 to 1."""
    background: Final[float]
    """Scales the soft electrons, whose hits have no truth. Takes a number from 0 to 5."""
    misalignment: Final[float]
    """Each module is out of place by this much per axis (cm). Takes a number from 0 to 0.1."""
    dead_modules: Final[float]
    """The share of modules that give no hits. Takes a number from 0 to 1."""
    elastic: Final[float]
    """Scales the elastic scattering of hadrons. Takes a number from 0 to 100."""
    def __init__(
        self, base: Mapping[str, Any] | None = None, /, *,
        seed: int = 1,
        events: int = 10,
        pileup: float = -1.0,
        field: float = 3.8,
        material: float = 1.0,
        inefficiency: float = 0.01,
        background: float = 1.0,
        misalignment: float = 0.0,
        dead_modules: float = 0.0,
        elastic: float = 1.0,
    ) -> None: ...

class SiliconSettings(SettingsBase):
    """Of tracking from hits alone."""
    field: Final[float]
    """Along +z, of at least 0.1 either way; with a map, that at the origin (T). Takes a number from -20 to 20."""
    field_error: Final[float]
    """How far the true field may be from that, as a share of it. Takes a number from 0 to 0.2."""
    min_pt: Final[float]
    """The lowest transverse momentum sought (GeV). Takes a number from 0.05 to 100."""
    luminous_length: Final[float]
    """Collisions lie within this of z = 0 (mm). Takes a number from 0 to 1000."""
    beam_x: Final[float]
    """Where the beam line is (mm). Takes a number from -10 to 10."""
    beam_y: Final[float]
    """Where the beam line is (mm). Takes a number from -10 to 10."""
    beam_width: Final[float]
    """The spread of the collisions about it (mm). Takes a number from 0.001 to 10."""
    max_impact: Final[float]
    """The largest impact parameter sought; 2 or less seeks only prompt tracks (mm). Takes a number from 0 to 300."""
    material_per_thickness: Final[float]
    """A module with its supports and services, in units of its sensor, where the geometry gives no material. Takes a number from 0.1 to 100."""
    layer_material: Final[float]
    """A module whose thickness is not given either (X0). Takes a number from 0.0001 to 1."""
    beam_pipe_material: Final[float]
    """All that lies within the first layer (X0). Takes a number from 0 to 1."""
    energy_loss: Final[float]
    """The mean loss of a fast pion (GeV/X0). Takes a number from 0 to 1."""
    hit_error_u: Final[float]
    """For hits that have neither errors nor a module with a pitch (mm). Takes a number from 0 to 100."""
    hit_error_v: Final[float]
    """As hit_error_u, along the module's other axis (mm). Takes a number from 0 to 100."""
    cluster_shapes: Final[bool]
    """Compare clusters' sizes with the track's direction. Takes true or false."""
    effort: Final[int]
    """2 makes more passes than 1, and then refines every track's hits. Takes an integer from 1 to 2."""
    min_hits: Final[int]
    """Shorter tracks are left out. Takes an integer from 3 to 30."""
    min_track_score: Final[float]
    """Less probable tracks are left out. Takes a number from 0.01 to 0.999."""
    min_hit_score: Final[float]
    """The refinement leaves less probable hits off a track. Takes a number from 0.01 to 0.999."""
    def __init__(
        self, base: Mapping[str, Any] | None = None, /, *,
        field: float = 2.0,
        field_error: float = 0.003,
        min_pt: float = 0.15,
        luminous_length: float = 200.0,
        beam_x: float = 0.0,
        beam_y: float = 0.0,
        beam_width: float = 0.02,
        max_impact: float = 80.0,
        material_per_thickness: float = 7.0,
        layer_material: float = 0.02,
        beam_pipe_material: float = 0.002,
        energy_loss: float = 0.03,
        hit_error_u: float = 0.0,
        hit_error_v: float = 0.0,
        cluster_shapes: bool = True,
        effort: int = 2,
        min_hits: int = 4,
        min_track_score: float = 0.2,
        min_hit_score: float = 0.15,
    ) -> None: ...

class SiliconSimulationSettings(SettingsBase):
    """Of the toy simulation of a silicon detector."""
    seed: Final[int]
    """The same seed gives the same events. Takes an integer from 0 to 4294967295."""
    events: Final[int]
    """How many events to make. Takes an integer from 1 to 1000000000."""
    pileup: Final[float]
    """Mean collisions beside the hard scatter. Takes a number from 0 to 1000."""
    field: Final[float]
    """The uniform field along +z (T). Takes a number from -20 to 20."""
    material: Final[float]
    """Scales scattering, energy loss and interactions. Takes a number from 0 to 3."""
    inefficiency: Final[float]
    """The chance that a module misses a particle. Takes a number from 0 to 1."""
    noise: Final[float]
    """Mean noise hits on a module. Takes a number from 0 to 20."""
    def __init__(
        self, base: Mapping[str, Any] | None = None, /, *,
        seed: int = 1,
        events: int = 1,
        pileup: float = 50.0,
        field: float = 2.0,
        material: float = 1.0,
        inefficiency: float = 0.01,
        noise: float = 0.2,
    ) -> None: ...

class TpcSettings(SettingsBase):
    """Of cluster finding and raw pages. O2's names are accepted too."""
    pedestal: Final[float]
    """Taken off every charge; digits left at or below 0 are suppressed (raw counts). Takes a number from -1000000000 to 1000000000."""
    threshold: Final[float]
    """Digits less than this above the pedestal are suppressed (raw counts). Takes a number from 0 to 1000000000."""
    charge_scale: Final[float]
    """From raw counts to 10-bit ADC counts: 0.25 for a 12-bit ADC. Takes a number from 1e-09 to 1000000000."""
    q_max_cutoff: Final[int]
    """A peak must exceed this (ADC). Takes an integer from 0 to 255. Also known as cfQMaxCutoff."""
    valley_depth: Final[int]
    """A valley lies more than this below a peak (ADC). Takes an integer from 0 to 255. Also known as cfNoiseSuppressionEpsilon."""
    valley_relative_depth: Final[int]
    """A valley also lies more than this share of a peak below it (1/255). Takes an integer from 0 to 255. Also known as cfNoiseSuppressionEpsilonRelative."""
    inner_threshold: Final[int]
    """A cluster extends only across cells above this (ADC). Takes an integer from 0 to 255. Also known as cfInnerThreshold."""
    q_tot_cutoff: Final[int]
    """A cluster's charge must exceed this (ADC). Takes an integer from 0 to 255. Also known as cfQTotCutoff."""
    q_max_cutoff_single_time: Final[int]
    """The peak of a cluster one time bin long must exceed this (ADC). Takes an integer from 0 to 255. Also known as cfQMaxCutoffSingleTime."""
    q_max_cutoff_single_pad: Final[int]
    """The peak of a cluster one pad wide must exceed this (ADC). Takes an integer from 0 to 255. Also known as cfQMaxCutoffSinglePad."""
    min_split_cells: Final[int]
    """This many shared cells set a split flag (cells). Takes an integer from 0 to 255. Also known as cfMinSplitNum."""
    time_shift: Final[float]
    """Taken off every cluster's time; clusters before it are rejected (time bins). Takes a number from -65536 to 65536. Also known as clustersShiftTimebinsClusterizer."""
    edge_rule: Final[int]
    """0 and 1 as in O2 since March 2025; -1 is the rule of 2024. Takes an integer from -1 to 1. Also known as cfEdgeTwoPads."""
    disable_noisy_pad_filter: Final[bool]
    """Take no pad as noisy. Takes true or false. Also known as disableTPCNoisyPadFilter."""
    noisy_hits_per_1000_bins: Final[int]
    """A pad that fires this often is noisy; 0 is off (time bins). Takes an integer from 0 to 65535. Also known as maxTimeBinAboveThresholdIn1000Bin."""
    noisy_run_length: Final[int]
    """A pad that fires this long without a break is noisy; 0 is off (time bins). Takes an integer from 0 to 65535. Also known as maxConsecTimeBinAboveThreshold."""
    noisy_saturation: Final[int]
    """A pad that reaches this is ringing after a large signal, not noisy; 0 is off (ADC). Takes an integer from 0 to 65535. Also known as noisyPadSaturationThreshold."""
    noisy_first_fragment_only: Final[bool]
    """Test pads in the first fragment alone. Takes true or false. Also known as noisyPadsQuickCheck."""
    noisy_blind_spots: Final[bool]
    """Leave untested the pads that O2 of 2024 never tests. Takes true or false."""
    fragment_length: Final[int]
    """The stretch over which pads are tested, a multiple of 4 (time bins). Takes an integer from 20 to 1000000000. Also known as overrideClusterizerFragmentLen."""
    last_time_bin: Final[int]
    """The end of the frame; -1 takes the latest digit (time bins). Takes an integer from -1 to 2000000000. Also known as continuousMaxTimeBin."""
    cut_time_bin: Final[int]
    """Later digits are left out; 0 is off (time bins). Takes an integer from 0 to 2000000000. Also known as tpcCutTimeBin."""
    hip_tail_filter: Final[bool]
    """Make one cluster of a highly ionising particle and its tail. Takes true or false. Also known as hipTailFilter."""
    hip_tail_minimum: Final[int]
    """A charge of this or more starts a tail (ADC). Takes an integer from 1 to 65535. Also known as hipTailFilterMinimum."""
    hip_tail_threshold: Final[int]
    """A tail ends where its smoothed charge falls under this (ADC). Takes an integer from 1 to 65535. Also known as hipTailFilterThreshold."""
    hip_tail_alpha: Final[float]
    """The weight of each new time bin in that smoothing. Takes a number from 0.001 to 1. Also known as hipTailFilterAlpha."""
    rebin_time: Final[int]
    """Add up this many before finding, for long pulses; 1 is off (time bins). Takes an integer from 1 to 8."""
    window_rows: Final[int]
    """A network sees this far to each side of a peak (rows). Takes an integer from 0 to 8. Also known as nnClusterizerSizeInputRow."""
    window_pads: Final[int]
    """The same along the row (pads). Takes an integer from 0 to 16. Also known as nnClusterizerSizeInputPad."""
    window_times: Final[int]
    """The same in time (time bins). Takes an integer from 0 to 16. Also known as nnClusterizerSizeInputTime."""
    index_data: Final[bool]
    """The peak's sector, row and pad follow the window. Takes true or false. Also known as nnClusterizerAddIndexData."""
    boundary_value: Final[float]
    """Fills the cells of a window that lie outside the chamber or the frame. Takes a number from -1000 to 1000. Also known as nnClusterizerBoundaryFillValue."""
    class_threshold: Final[float]
    """A peak's score must exceed this; with several outputs, 0.5 lets the largest decide. Takes a number from -1000000000 to 1000000000. Also known as nnClassThreshold."""
    logits: Final[bool]
    """The classifier gives logits, and class_threshold is a probability. Takes true or false. Also known as nnSigmoidTrafoClassThreshold."""
    classify: Final[bool]
    """If false, every peak is one cluster. Takes true or false. Also known as nnClusterizerUseClassification."""
    centre_of_gravity: Final[bool]
    """Measure as the classical finder does, even if there is a regressor. Takes true or false. Also known as nnClusterizerUseCfRegression."""
    suppress_noise: Final[bool]
    """If false, the networks are given every local maximum. Takes true or false. Also known as nnClusterizerApplyNoiseSuppression."""
    share_charges: Final[bool]
    """Divide shared charges among their peaks before windows are filled. Takes true or false. Also known as nnClusterizerApplyCfDeconvolution."""
    flags_from_sharing: Final[bool]
    """A regressed cluster's split flags count shared cells; if false, the peaks that touch its own. Takes true or false. Also known as nnClusterizerSetDeconvolutionFlags."""
    batch_size: Final[int]
    """Has no effect: batches have one fixed size, so that it cannot change a result (peaks). Takes an integer from 1 to 1000000000. Also known as nnClusterizerBatchedMode."""
    class_scores: Final[bool]
    """Give each cluster its peak's score, as the column score. Takes true or false."""
    first_orbit: Final[int]
    """The orbit that starts at time bin 0; -1 takes that of the first page of each sector's first endpoint (orbits). Takes an integer from -1 to 4294967295. Also known as tfStartOrbit."""
    triggered: Final[bool]
    """The pages hold one triggered event, which ends by time bin 600. Takes true or false. Also known as tpcTriggeredMode."""
    skip_bad_pages: Final[bool]
    """Leave out and report damaged pages, instead of stopping at the first. Takes true or false."""
    orbits_per_frame: Final[int]
    """The length of the frames in .raw files; 0 goes by the pages' trigger bits (orbits). Takes an integer from 0 to 1000000. Also known as nHBFPerTF."""
    cm: Final[bool]
    """Add the columns x, y and z, in cm. Takes true or false."""
    drift_velocity: Final[float]
    """For z; 0 takes 2.58 if the pad plane is ALICE's (cm/us). Takes a number from 0 to 1000."""
    time_bin_length: Final[float]
    """For z; 0 takes 0.1996 if the pad plane is ALICE's (us). Takes a number from 0 to 1000."""
    def __init__(
        self, base: Mapping[str, Any] | None = None, /, *,
        pedestal: float = 0.0,
        threshold: float = 0.0,
        charge_scale: float = 1.0,
        q_max_cutoff: int = 3,
        valley_depth: int = 10,
        valley_relative_depth: int = 76,
        inner_threshold: int = 0,
        q_tot_cutoff: int = 5,
        q_max_cutoff_single_time: int = 0,
        q_max_cutoff_single_pad: int = 0,
        min_split_cells: int = 1,
        time_shift: float = 0.0,
        edge_rule: int = 1,
        disable_noisy_pad_filter: bool = False,
        noisy_hits_per_1000_bins: int = 500,
        noisy_run_length: int = 200,
        noisy_saturation: int = 700,
        noisy_first_fragment_only: bool = True,
        noisy_blind_spots: bool = False,
        fragment_length: int = 1000,
        last_time_bin: int = -1,
        cut_time_bin: int = 0,
        hip_tail_filter: bool = False,
        hip_tail_minimum: int = 1023,
        hip_tail_threshold: int = 100,
        hip_tail_alpha: float = 0.5,
        rebin_time: int = 1,
        window_rows: int = 3,
        window_pads: int = 3,
        window_times: int = 3,
        index_data: bool = True,
        boundary_value: float = -1.0,
        class_threshold: float = 0.5,
        logits: bool = True,
        classify: bool = True,
        centre_of_gravity: bool = False,
        suppress_noise: bool = True,
        share_charges: bool = False,
        flags_from_sharing: bool = True,
        batch_size: int = 1,
        class_scores: bool = False,
        first_orbit: int = -1,
        triggered: bool = False,
        skip_bad_pages: bool = False,
        orbits_per_frame: int = 0,
        cm: bool = False,
        drift_velocity: float = 0.0,
        time_bin_length: float = 0.0,
    ) -> None: ...

class TpcSimulationSettings(SettingsBase):
    """Of the TPC's toy simulation."""
    seed: Final[int]
    """The same seed gives the same frame. Takes an integer from 0 to 4294967295."""
    occupancy: Final[float]
    """About this share of the cells fires. Takes a number from 0.0001 to 0.9."""
    time_bins: Final[int]
    """The length of the frame (time bins). Takes an integer from 1 to 2000000."""
    looper_fraction: Final[float]
    """The share of tracks that curl along the field. Takes a number from 0 to 1."""
    noise: Final[float]
    """The electronics' noise (ADC). Takes a number from 0 to 100."""
    threshold: Final[float]
    """Zero suppression keeps charges from this on (ADC). Takes a number from 0.25 to 1023."""
    noisy_pads: Final[int]
    """Pads per sector with a raised, restless baseline. Takes an integer from 0 to 10000."""
    labels: Final[bool]
    """Give each digit the tracks behind it. Takes true or false."""
    momentum: Final[float]
    """Scales the spectrum; slow tracks cross the rows at a slant. Takes a number from 0.2 to 100."""
    collisions: Final[float]
    """Those of a minimum-ionising track that free electrons (per cm). Takes a number from 1 to 100."""
    landau_tail: Final[float]
    """This share, over n, of the collisions free n electrons or more. Takes a number from 0 to 2."""
    gain: Final[float]
    """The mean charge of one electron (ADC). Takes a number from 0.1 to 100."""
    diffusion: Final[float]
    """Relative to that of ALICE's gas. Takes a number from 0 to 3."""
    pad_response: Final[float]
    """The width of one electron's avalanche (pads). Takes a number from 0.01 to 1."""
    spread: Final[float]
    """Gain, diffusion and pad response vary by this share from track to track. Takes a number from 0 to 0.5."""
    shaping: Final[float]
    """The shaper's peaking time, relative to ALICE's 0.8 time bins. Takes a number from 0.75 to 4."""
    pad_gain_spread: Final[float]
    """The gain varies by this share from pad to pad. Takes a number from 0 to 0.5."""
    def __init__(
        self, base: Mapping[str, Any] | None = None, /, *,
        seed: int = 1,
        occupancy: float = 0.05,
        time_bins: int = 1000,
        looper_fraction: float = 0.05,
        noise: float = 0.7,
        threshold: float = 2.0,
        noisy_pads: int = 0,
        labels: bool = False,
        momentum: float = 1.0,
        collisions: float = 14.0,
        landau_tail: float = 0.6,
        gain: float = 2.0,
        diffusion: float = 1.0,
        pad_response: float = 0.35,
        spread: float = 0.0,
        shaping: float = 1.0,
        pad_gain_spread: float = 0.0,
    ) -> None: ...
