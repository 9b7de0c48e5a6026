"""The RankExplorer widget."""
