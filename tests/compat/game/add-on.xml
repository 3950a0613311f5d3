<game><param name="oil" default="9" extend="true"/></game>
