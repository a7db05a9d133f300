"""The resource types that take a map of `tags`, from the schemas of the lab's three providers.

A range starts at the oldest of them that is seen to take tags, so it errs towards leaving a type out.
"""

_BY_VERSIONS = {
    ">= 2.20.0": """
        analysis_services_server api_management app_configuration app_service app_service_certificate
        app_service_certificate_order app_service_environment app_service_plan app_service_slot
        application_gateway application_insights application_insights_web_test application_security_group
        automation_account automation_dsc_configuration automation_runbook availability_set bastion_host
        batch_account bot_channels_registration bot_web_app cdn_endpoint cdn_profile cognitive_account
        container_group container_registry container_registry_webhook cosmosdb_account custom_provider
        dashboard data_factory data_lake_analytics_account data_lake_store data_share_account
        database_migration_project database_migration_service databricks_workspace dedicated_host
        dedicated_host_group dev_test_global_vm_shutdown_schedule dev_test_lab
        dev_test_linux_virtual_machine dev_test_policy dev_test_schedule dev_test_virtual_network
        dev_test_windows_virtual_machine devspace_controller disk_encryption_set dns_a_record
        dns_aaaa_record dns_caa_record dns_cname_record dns_mx_record dns_ns_record dns_ptr_record
        dns_srv_record dns_txt_record dns_zone eventgrid_domain eventgrid_topic eventhub_cluster
        eventhub_namespace express_route_circuit express_route_gateway firewall frontdoor
        frontdoor_firewall_policy function_app function_app_slot hdinsight_hadoop_cluster
        hdinsight_hbase_cluster hdinsight_interactive_query_cluster hdinsight_kafka_cluster
        hdinsight_ml_services_cluster hdinsight_rserver_cluster hdinsight_spark_cluster
        hdinsight_storm_cluster healthcare_service image iot_time_series_insights_reference_data_set
        iot_time_series_insights_standard_environment iotcentral_application iothub iothub_dps key_vault
        key_vault_certificate key_vault_key key_vault_secret kubernetes_cluster kubernetes_cluster_node_pool
        kusto_cluster lb linux_virtual_machine linux_virtual_machine_scale_set local_network_gateway
        log_analytics_workspace logic_app_integration_account logic_app_workflow machine_learning_workspace
        maintenance_configuration managed_application managed_application_definition managed_disk
        maps_account mariadb_server monitor_action_group monitor_action_rule_action_group
        monitor_action_rule_suppression monitor_activity_log_alert monitor_autoscale_setting
        monitor_metric_alert monitor_scheduled_query_rules_alert monitor_scheduled_query_rules_log
        mssql_database mssql_elasticpool mssql_server mssql_virtual_machine mysql_server nat_gateway
        netapp_account netapp_pool netapp_volume network_connection_monitor network_ddos_protection_plan
        network_interface network_profile network_security_group network_watcher notification_hub
        notification_hub_namespace orchestrated_virtual_machine_scale_set point_to_site_vpn_gateway
        postgresql_server powerbi_embedded private_dns_a_record private_dns_aaaa_record
        private_dns_cname_record private_dns_mx_record private_dns_ptr_record private_dns_srv_record
        private_dns_txt_record private_dns_zone private_dns_zone_virtual_network_link private_endpoint
        private_link_service proximity_placement_group public_ip public_ip_prefix recovery_services_vault
        redis_cache relay_namespace resource_group route_filter route_table search_service
        service_fabric_cluster servicebus_namespace shared_image shared_image_gallery shared_image_version
        signalr_service snapshot spatial_anchors_account spring_cloud_service sql_database sql_elasticpool
        sql_failover_group sql_server storage_account stream_analytics_job synapse_workspace
        traffic_manager_profile user_assigned_identity virtual_hub virtual_machine virtual_machine_extension
        virtual_machine_scale_set virtual_network virtual_network_gateway virtual_network_gateway_connection
        virtual_wan vpn_gateway vpn_server_configuration web_application_firewall_policy
        windows_virtual_machine windows_virtual_machine_scale_set
    """,
    ">= 2.20.0, <= 2.20.0": """
        backup_policy_vm backup_protected_vm log_analytics_linked_service netapp_snapshot
    """,
    ">= 2.20.0, <= 3.62.1": """
        bot_connection
    """,
    ">= 3.62.1": """
        aadb2c_directory active_directory_domain_service api_connection app_configuration_feature
        app_configuration_key app_service_environment_v3 app_service_managed_certificate
        application_insights_standard_web_test application_insights_workbook
        application_insights_workbook_template arc_kubernetes_cluster arc_machine_extension
        attestation_provider automanage_configuration automation_watcher bot_service_azure_bot
        capacity_reservation capacity_reservation_group cdn_frontdoor_endpoint cdn_frontdoor_firewall_policy
        cdn_frontdoor_profile communication_service confidential_ledger container_app
        container_app_environment container_app_environment_certificate container_registry_agent_pool
        container_registry_task cosmosdb_cassandra_cluster cosmosdb_postgresql_cluster dashboard_grafana
        data_protection_backup_vault data_protection_resource_guard databox_edge_device
        databricks_access_connector datadog_monitor dedicated_hardware_security_module
        digital_twins_instance disk_access disk_pool elastic_cloud_elasticsearch email_communication_service
        eventgrid_system_topic express_route_port firewall_policy fluid_relay_server gallery_application
        gallery_application_version healthbot healthcare_dicom_service healthcare_fhir_service
        healthcare_medtech_service healthcare_workspace hpc_cache integration_service_environment
        iot_security_solution iot_time_series_insights_event_source_eventhub
        iot_time_series_insights_event_source_iothub iot_time_series_insights_gen2_environment
        iothub_device_update_account iothub_device_update_instance ip_group
        key_vault_managed_hardware_security_module key_vault_managed_storage_account
        key_vault_managed_storage_account_sas_token_definition kubernetes_fleet_manager lab_service_lab
        lab_service_plan linux_function_app linux_function_app_slot linux_web_app linux_web_app_slot
        load_test log_analytics_cluster log_analytics_query_pack log_analytics_query_pack_query
        log_analytics_saved_search log_analytics_solution logic_app_standard logz_monitor logz_sub_account
        machine_learning_compute_cluster machine_learning_compute_instance
        machine_learning_datastore_blobstorage machine_learning_datastore_datalake_gen2
        machine_learning_datastore_fileshare machine_learning_inference_cluster
        machine_learning_synapse_spark management_group_template_deployment maps_creator media_live_event
        media_services_account media_streaming_endpoint mobile_network mobile_network_data_network
        mobile_network_packet_core_control_plane mobile_network_packet_core_data_plane
        mobile_network_service mobile_network_sim_group mobile_network_sim_policy mobile_network_site
        mobile_network_slice monitor_alert_processing_rule_action_group
        monitor_alert_processing_rule_suppression monitor_alert_prometheus_rule_group
        monitor_data_collection_endpoint monitor_data_collection_rule monitor_private_link_scope
        monitor_scheduled_query_rules_alert_v2 monitor_smart_detector_alert_rule monitor_workspace
        mssql_failover_group mssql_job_agent mssql_managed_instance mysql_flexible_server
        netapp_snapshot_policy network_manager network_watcher_flow_log nginx_deployment
        orbital_contact_profile orbital_spacecraft portal_dashboard postgresql_flexible_server
        private_dns_resolver private_dns_resolver_dns_forwarding_ruleset
        private_dns_resolver_inbound_endpoint private_dns_resolver_outbound_endpoint purview_account
        redis_enterprise_cluster resource_deployment_script_azure_cli
        resource_deployment_script_azure_power_shell resource_group_template_deployment route_server
        security_center_automation service_fabric_managed_cluster service_plan sql_managed_instance
        ssh_public_key stack_hci_cluster static_site storage_mover storage_sync stream_analytics_cluster
        subnet_service_endpoint_storage_policy subscription subscription_template_deployment
        synapse_private_link_hub synapse_spark_pool synapse_sql_pool tenant_template_deployment
        video_analyzer virtual_desktop_application_group virtual_desktop_host_pool
        virtual_desktop_scaling_plan virtual_desktop_workspace virtual_hub_security_partner_provider
        vmware_private_cloud voice_services_communications_gateway
        voice_services_communications_gateway_test_line vpn_site web_pubsub windows_function_app
        windows_function_app_slot windows_web_app windows_web_app_slot
    """,
    ">= 4.74.0": """
        ai_foundry ai_foundry_project ai_services api_management_standalone_gateway
        application_load_balancer application_load_balancer_frontend
        application_load_balancer_security_policy application_load_balancer_subnet_association
        arc_kubernetes_provisioned_cluster arc_machine arc_private_link_scope arc_resource_bridge_appliance
        automation_powershell72_module automation_python3_package automation_runtime_environment
        cognitive_account_project cognitive_account_rai_blocklist cognitive_account_rai_policy
        container_app_environment_managed_certificate container_app_job custom_ip_prefix
        dashboard_grafana_managed_private_endpoint dev_center dev_center_dev_box_definition
        dev_center_environment_type dev_center_network_connection dev_center_project
        dev_center_project_environment_type dev_center_project_pool dynatrace_monitor elastic_san
        email_communication_service_domain eventgrid_namespace eventgrid_partner_configuration
        eventgrid_partner_namespace eventgrid_partner_registration fabric_capacity
        function_app_flex_consumption graph_services_account key_vault_managed_hardware_security_module_key
        managed_devops_pool managed_lustre_file_system managed_redis mongo_cluster mssql_managed_database
        mssql_virtual_machine_group netapp_backup_policy netapp_backup_vault
        network_function_azure_traffic_collector network_function_collector_policy network_manager_ipam_pool
        network_manager_verifier_workspace network_security_perimeter oracle_autonomous_database
        oracle_autonomous_database_clone_from_backup oracle_autonomous_database_clone_from_database
        oracle_cloud_vm_cluster oracle_exadata_infrastructure oracle_exascale_database_storage_vault
        oracle_resource_anchor palo_alto_local_rulestack_rule
        palo_alto_next_generation_firewall_virtual_hub_local_rulestack
        palo_alto_next_generation_firewall_virtual_hub_panorama
        palo_alto_next_generation_firewall_virtual_hub_strata_cloud_manager
        palo_alto_next_generation_firewall_virtual_network_local_rulestack
        palo_alto_next_generation_firewall_virtual_network_panorama
        palo_alto_next_generation_firewall_virtual_network_strata_cloud_manager qumulo_file_system
        redhat_openshift_cluster restore_point_collection stack_hci_logical_network
        stack_hci_marketplace_gallery_image stack_hci_network_interface stack_hci_storage_path
        stack_hci_virtual_hard_disk static_web_app system_center_virtual_machine_manager_availability_set
        system_center_virtual_machine_manager_cloud system_center_virtual_machine_manager_server
        system_center_virtual_machine_manager_virtual_machine_template
        system_center_virtual_machine_manager_virtual_network trusted_signing_account video_indexer_account
        virtual_machine_restore_point_collection virtual_machine_run_command
        virtual_machine_scale_set_standby_pool web_pubsub_socketio workloads_sap_discovery_virtual_instance
        workloads_sap_single_node_virtual_instance workloads_sap_three_tier_virtual_instance
    """,
}

TAGGABLE = {f"azurerm_{name}": versions for versions, names in _BY_VERSIONS.items() for name in names.split()}
