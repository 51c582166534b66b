"""Clusters: clustering documents, mapping them, and comparing clusterings."""

from explorer.declaration import Entry, Feature, Panel, RunMenu
from explorer.features.documents import SHARE_CHARTS

FEATURE = Feature(
    Panel(
        "Clusters",
        (
            Entry(
                "clusters",
                "analysis:Clusters",
                "pages:ClustersPage",
                {"sizes": "charts:sizes", "make-up": "charts:make_up"},
            ),
            Entry(
                "cluster-prevalence",
                "by_field:ClusterPrevalence",
                "by_field_page:ClusterSharesPage",
                SHARE_CHARTS,
            ),
            Entry(
                "cluster-sweep",
                "analysis:Sweep",
                "view_pages:SweepPage",
                {"silhouette": "charts:sweep", "inertia": "charts:sweep"},
            ),
            Entry(
                "dendrogram",
                "dendrogram:Dendrogram",
                "view_pages:DendrogramPage",
                {"tree": "charts:dendrogram"},
            ),
            Entry(
                "apply-run",
                "applying:ApplyRun",
                "applying_page:ApplyPage",
                {"shares": "comparison_charts:applied"},
            ),
        ),
        section="Models",
        position=120,
        manual="clusters",
    ),
    Panel(
        "Map",
        (Entry("map", "maps:Map", "view_pages:MapPage", {"map": "charts:maps"}),),
        section="Models",
        position=130,
        manual="clusters#maps-and-trees",
        icon="map.svg",
    ),
    Panel(
        "Compare",
        (
            Entry("runs", "run_table:RunTable", "runs_page:RunsPage"),
            Entry(
                "cluster-alternatives",
                "alternatives:Alternatives",
                "alternatives_page:AlternativesPage",
                {"map": "comparison_charts:likeness", "matrix": "comparison_charts:matrix"},
            ),
            Entry(
                "compare-maps",
                "maps:CompareMaps",
                "compare_pages:MapsPage",
                {"maps": "charts:maps"},
            ),
            Entry(
                "cluster-flow",
                "flow:Flow",
                "compare_pages:FlowPage",
                {"flow": "comparison_charts:flow"},
            ),
            Entry(
                "cluster-overlap",
                "agreement:Overlap",
                "compare_pages:OverlapPage",
                {"heat-map": "comparison_charts:contingency"},
            ),
            Entry(
                "compare-clusterings",
                "agreement:CompareClusterings",
                "compare_pages:AgreementPage",
                {"matrix": "comparison_charts:matrix"},
            ),
            Entry(
                "cluster-stability",
                "reruns:Stability",
                "compare_pages:StabilityPage",
                {"bars": "comparison_charts:stability"},
            ),
            Entry(
                "compare-trees",
                "reruns:CompareTrees",
                "compare_pages:TreesPage",
                {"trees": "comparison_charts:trees"},
            ),
        ),
        section="Models",
        position=140,
        manual="correcting#comparing",
        icon="compare.svg",
    ),
    needs=("documents", "keywords", "search", "topics", "vectors"),
    run_menus=(RunMenu("Move to cluster", "correction_menus:fill_move_menu"),),
    methods="describing:METHODS",
)
